"""What a test set that was drawn from a corpus remembers of that, even if the corpus is deleted."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from scoring.testsets import Plan, Report


@dataclass(frozen=True)
class Origin:
    corpus: str  # the corpus's name
    plan: Plan
    lines: list[int]  # the drawn lines of the corpus, counted from 1
    report: Report

    def to_json(self) -> dict[str, Any]:
        return {
            "corpus": self.corpus,
            "plan": self.plan.as_dict(),
            "lines": self.lines,
            "report": asdict(self.report),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(
            corpus=stored["corpus"],
            plan=Plan.from_dict(stored["plan"]),
            lines=stored["lines"],
            report=Report.from_dict(stored["report"]),
        )
