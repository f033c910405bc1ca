"""What a `task.toml` says of one test set. Its files are only named here."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from leaderboard.evaluation.metric_choice import DEFAULT_METRICS
from leaderboard.models import Submission, TestSet
from leaderboard.models.names import fold_name
from leaderboard.models.validators import validate_seed
from leaderboard.organizing.bundles.listed_scores import ListedScores, read_scores_table
from leaderboard.organizing.bundles.toml_tables import TomlTable, suggestion
from scoring.formats import Selection
from scoring.formats.common.messages import shown
from scoring.formats.common.model import SOURCE_KINDS, TABLES
from scoring.inference import Method
from scoring.metrics import MetricOptions

TEST_SET_KEYS = ("slug", *TestSet.DETAILS, "counts_overall", "hidden")


@dataclass(frozen=True)
class Scoring:
    """How a test set is scored. These keys may stand at the top too, for all test sets."""

    metrics: list[str] = field(default_factory=lambda: list(DEFAULT_METRICS))
    place_of_metrics: str = ""
    autorank: list[str] | None = None  # the metrics that it combines
    options: MetricOptions = field(default_factory=MetricOptions)
    names_lang: bool = False  # Otherwise the language of the options is the target language.
    method: Method = field(default_factory=Method)
    drop_blank_references: bool = False

    def with_keys_of(self, table: TomlTable) -> Self:
        """Return these settings, changed by those that the table has."""
        metrics = table.texts("metrics")
        autorank = table.texts("autorank")
        drops = table.get("drop_blank_references", bool)
        method = table.options("method", self.method)
        with table.faults.at(table.place_of("method")):
            validate_seed(method.seed)
        return replace(
            self,
            metrics=self.metrics if metrics is None else metrics,
            place_of_metrics=self.place_of_metrics
            if metrics is None
            else table.place_of("metrics"),
            autorank=self.autorank if autorank is None else autorank,
            options=table.options("metric_options", self.options),
            names_lang=self.names_lang or "lang" in table.table("metric_options").values,
            method=method,
            drop_blank_references=self.drop_blank_references if drops is None else drops,
        )


@dataclass(frozen=True)
class ListedBaseline:
    place: str
    file: str
    columns: Selection
    name: str = ""
    track: str = ""
    description: str = ""
    rated_only: bool = False  # Such a one needs no file.


@dataclass(frozen=True)
class ListedTestSet:
    """A value that is missing or faulty is blank here."""

    place: str
    details: dict[str, Any]  # those of `TEST_SET_KEYS` that are given
    phase: str
    scoring: Scoring
    source: str
    references: list[str]
    documents: str
    ids: str
    domains: str
    columns: Selection
    dropped: str
    public_part: str
    sample: str
    baselines: list[ListedBaseline]
    outside_scores: list[ListedScores]

    @property
    def slug(self) -> str:
        return str(self.details.get("slug", ""))

    @property
    def metric_options(self) -> MetricOptions:
        if self.scoring.names_lang:
            return self.scoring.options
        return replace(self.scoring.options, lang=self.details.get("target_lang", ""))


def read_test_set(table: TomlTable, defaults: Scoring) -> ListedTestSet:
    table.require("slug", "target_lang")
    if not table.values.get("references"):
        table.require("source")
    listed = ListedTestSet(
        table.place,
        details=table.settings(TestSet, TEST_SET_KEYS),
        phase=table.text("phase"),
        scoring=defaults.with_keys_of(table),
        source=table.path("source"),
        references=table.texts("references") or [],
        documents=table.path("documents"),
        ids=table.path("ids"),
        domains=table.path("domains"),
        columns=replace(
            _columns(table.table("columns"), of_output=False), source_is=_source_is(table)
        ),
        dropped=table.text("dropped"),
        public_part=table.path("public_part"),
        sample=table.path("sample"),
        baselines=_baselines(table),
        outside_scores=[
            read_scores_table(one) for one in table.tables("outside_scores", "scores", "label")
        ],
    )
    table.refuse_other_keys()
    refuse_repeats(table, "baselines", [fold_name(one.name) for one in listed.baselines])
    return listed


def refuse_repeats(table: TomlTable, key: str, names: Iterable[str]) -> None:
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            table.refuse(key, f"{count} of them are called “{shown(name)}”.")


def _source_is(table: TomlTable) -> str | None:
    kind = table.get("source_is", str)
    if kind and kind not in SOURCE_KINDS:
        table.refuse("source_is", f"“{shown(kind)}” is no choice. {suggestion(kind, SOURCE_KINDS)}")
    return kind if kind in SOURCE_KINDS else None


def _columns(table: TomlTable, *, of_output: bool) -> Selection:
    """Read the choice of columns for a test set's files, or for a baseline's."""
    read_as = table.get("read_as", str)
    if read_as and read_as not in TABLES:
        table.refuse("read_as", f"“{shown(read_as)}” is no choice. {suggestion(read_as, TABLES)}")
    id_column = table.get("id", str)
    selection = Selection(
        table=read_as if read_as in TABLES else None,
        quoted=table.get("quoted", bool),
        header=table.get("header", bool),
        id="" if id_column == "none" else id_column,
    )
    if of_output:
        selection = replace(selection, output=table.get("output", str))
    else:
        selection = replace(
            selection,
            source=table.get("source", str),
            references=tuple(table.texts("references") or ()),
            document=table.get("document", str),
            domain=table.get("domain", str),
        )
    table.refuse_other_keys()
    return selection


def _baselines(test_set: TomlTable) -> list[ListedBaseline]:
    """Read a table with a key for each baseline. Its value is a path, or a table with a `file`."""
    baselines = []
    for name, value in test_set.table("baselines").values.items():
        keys = value if isinstance(value, dict) else {"file": value}
        place = f"{test_set.place}, baseline “{shown(name)}”"
        named = TomlTable({"name": name}, place, test_set.faults).settings(Submission, ["name"])
        table = TomlTable(keys, place, test_set.faults)
        if _is_cut_at_a_dot(keys):
            test_set.faults.add(place, 'Put a name with a dot in quotation marks, as in "GPT-3.5".')
            continue
        details = table.settings(Submission, ["track", "description", "rated_only"])
        if not details.get("rated_only"):
            table.require("file")
        columns = _columns(table.table("columns"), of_output=True)
        baselines.append(ListedBaseline(place, table.path("file"), columns, **named, **details))
        table.refuse_other_keys()
    return baselines


def _is_cut_at_a_dot(keys: dict[str, Any]) -> bool:
    """Return whether this is what TOML makes of `GPT-3.5 = "..."`: a table with the key 5."""
    return bool(keys) and all(key[:1].isdigit() for key in keys)
