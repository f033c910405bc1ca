"""Drawing a test set: one pass over the corpus to decide, and one to fetch the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.formats import Batch, CorpusReader
from scoring.testsets import report
from scoring.testsets.filters import Sieve
from scoring.testsets.lines import fetch_rows
from scoring.testsets.plan import Plan
from scoring.testsets.positions import choose, tally
from scoring.testsets.profile import Documents, Domains, LengthCounts
from scoring.testsets.report import Removed, Report
from scoring.testsets.rows import Progress, Rows, Taken, pick, share
from scoring.testsets.wording import counted, listed


@dataclass(frozen=True)
class Sample(Rows):
    report: Report

    def as_dict(self) -> dict[str, Any]:
        return {**vars(self), "report": asdict(self.report)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "report": Report.from_dict(data["report"])})


def draw(
    corpus: CorpusReader,
    plan: Plan,
    *,
    taken: Sequence[Rows] = (),
    progress: Progress | None = None,
) -> Sample:
    """Draw by `plan`. The result shares no line and no sentence with any of `taken`."""
    earlier = Taken(taken)
    sieve = Sieve(plan.filters, earlier)
    lengths = [LengthCounts() for _ in corpus.names]
    documents, domains = Documents(), Domains()
    for batch in corpus.batches(share(progress, 0, 0.8)):
        _check_columns(batch, plan)
        sieve.add(batch.sides)
        for counts, side in zip(lengths, batch.sides, strict=True):
            counts.add(side)
        domains.add(batch.domains or ())
        if plan.unit == "document":
            documents.add(batch.documents or ())
    reasons = sieve.finish()

    if plan.unit == "document":
        chosen, gaps = _choose_documents(plan, reasons, sieve, earlier, documents, domains.codes())
    else:
        _check_size(
            plan, len(reasons), len(reasons) - int(np.count_nonzero(reasons)), reasons, sieve
        )
        chosen, gaps = choose(reasons == 0, domains.codes(), plan), []
    rest = share(progress, 0.8, 1)
    rows = fetch_rows(corpus, chosen, rest) or pick(corpus, (chosen + 1).tolist(), progress=rest)

    by_length = list(map(report.compare_lengths, corpus.names, lengths, rows.sides))
    by_domain = report.compare_domains(domains.counts(), rows.domains or ())
    positions = report.compare_positions(reasons == 0, chosen)
    warnings = [*gaps, *report.flaws(rows), *report.skews(plan, by_length, by_domain)]
    summary = Report(
        description=plan.describe(),
        corpus_segments=len(reasons),
        available=sum(positions.corpus),
        segments=len(chosen),
        documents=len(set(rows.documents)) if rows.documents else None,
        removed=_removed(reasons, sieve),
        positions=positions,
        lengths=by_length,
        domains=by_domain,
        warnings=[*warnings, report.PUBLIC_CORPUS],
    )
    return Sample(rows.lines, rows.sides, rows.documents, rows.domains, summary)


def _choose_documents(
    plan: Plan,
    reasons: NDArray[np.uint8],
    sieve: Sieve,
    earlier: Taken,
    documents: Documents,
    domains: NDArray[np.uint16] | None,
) -> tuple[NDArray[np.int64], list[str]]:
    """The chosen documents' rows, and a warning if some of their rows had to stay out."""
    document_of, opens = documents.finish()
    total = int(np.count_nonzero(opens))

    def marked(numbers: NDArray[np.integer]) -> NDArray[np.bool_]:
        mask = np.zeros(total, bool)
        mask[numbers] = True
        return mask

    if len(earlier.rows):
        touched = marked(document_of[earlier.rows])[document_of]
        reasons[touched & (reasons == 0)] = sieve.codes["taken_document"]
    available = marked(document_of[reasons == 0])
    _check_size(plan, total, int(np.count_nonzero(available)), reasons, sieve)
    chosen = choose(available, None if domains is None else domains[opens], plan)
    rows = np.flatnonzero(marked(chosen)[document_of])
    kept = rows[reasons[rows] == 0]
    if len(kept) == len(rows):
        return kept, []
    gaps = counted(len(rows) - len(kept), "segment")
    return kept, [f"The drawn documents lack {gaps} that a filter or an earlier draw ruled out."]


def _removed(reasons: NDArray[np.uint8], sieve: Sieve) -> list[Removed]:
    counts = dict(enumerate(tally(reasons).tolist()))
    every = [Removed(n, label, counts.get(sieve.codes[n], 0)) for n, label in sieve.labels.items()]
    return [one for one in every if one.count or one.name != "taken_document"]


def _check_columns(batch: Batch, plan: Plan) -> None:
    if plan.unit == "document" and batch.documents is None:
        raise InputError("Drawing whole documents needs document ids, and this corpus has none.")
    if plan.by_domain and batch.domains is None:
        raise InputError(
            "Drawing by domain needs domains, and this corpus has none. Give them as a column, "
            "or in the file of document ids as domain, tab, id."
        )
    if len(batch.sides) < 2 and (plan.filters.copies or plan.filters.max_ratio):
        raise InputError(
            "The filters for copies and for the length ratio compare sides, "
            "and this corpus has only one."
        )


def _check_size(
    plan: Plan, total: int, available: int, reasons: NDArray[np.uint8], sieve: Sieve
) -> None:
    if plan.size <= available:
        return
    wanted = f"Cannot draw {counted(plan.size, plan.unit)}"
    if available == total:
        raise InputError(f"{wanted}: the corpus has only {total:,}.")
    causes = [
        f"{counted(one.count, 'segment')} with {one.label}"
        for one in _removed(reasons, sieve)
        if one.count
    ]
    raise InputError(
        f"{wanted}: the corpus has {total:,}, but only {available:,} after leaving out "
        f"{listed(causes, most=len(causes))}."
    )
