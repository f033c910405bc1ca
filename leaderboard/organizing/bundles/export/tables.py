"""The rows of an export's CSV files. An import does not read them."""

from collections.abc import Iterator, Mapping, Sequence

from leaderboard.models import Answer, Task, TestSet
from leaderboard.organizing.bundles.export.names import NamedEntry
from leaderboard.results.exports import RankingExport, format_results
from leaderboard.results.overall import OverallQuery
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import disclosure, splits
from leaderboard.rules.access import PhaseRole, Role

CsvRow = list[str | float]

ENTRIES, SCORES, VERSIONS, ANSWERS = "entries.csv", "scores.csv", "versions.csv", "answers.csv"
HEADERS = {
    ENTRIES: "phase test_set entry team system track primary baseline state received_at "
    "after_results anonymous file description disqualified_for reading",
    SCORES: "phase test_set entry team system metric part score ci_low ci_high rank_best "
    "rank_worst group version signature",
    VERSIONS: "test_set version created_at scored_segments references note",
    ANSWERS: "team system question text public answer",
}


def entries(
    test_set: TestSet, named_entries: Sequence[NamedEntry], paths: Mapping[int, str]
) -> Iterator[CsvRow]:
    for named in named_entries:
        entry = named.entry
        yield [
            *_entry_cells(test_set, named),
            entry.track,
            _flag(named.standing.primary),
            _flag(entry.team.of_organizers),
            named.standing.state.value,
            entry.received_at.isoformat(),
            _flag(entry.after_results),
            _flag(disclosure.is_anonymous_now(test_set.phase, entry.team)),
            paths.get(entry.pk, ""),
            _one_line(entry.description),
            _one_line(entry.disqualified_for),
            _one_line(entry.reading),
        ]


def scores(role: Role, test_set: TestSet, named_entries: Sequence[NamedEntry]) -> Iterator[CsvRow]:
    """Yield each entry's line of the ranking of all entries, for each part and metric."""
    named_by_id = {str(named.entry.pk): named for named in named_entries}
    for part in splits.parts(test_set.phase):
        query = RankingQuery.of(role, test_set, part=part)
        systems_by_metric = query.nameless_systems()
        for measure in query.version.measures:
            for system in systems_by_metric.get(measure.name, {}).values():
                if named := named_by_id.get(system.id):
                    yield [
                        *_entry_cells(test_set, named),
                        *(measure.name, part.value, system.score, *system.ci, *system.rank),
                        *(system.group, query.version.number, measure.signature),
                    ]


def versions(test_set: TestSet) -> Iterator[CsvRow]:
    for version in test_set.history:
        yield [
            *(test_set.slug, version.number, version.created_at.isoformat()),
            *(version.scored_count, version.reference_count, _one_line(version.note)),
        ]


def answers(task: Task) -> Iterator[CsvRow]:
    """Yield every answer, private or not. Each of several choices has a row of its own."""
    found = Answer.objects.filter(question__task=task).select_related("system__team", "question")
    for answer in found.order_by("system", "question").iterator():
        system, question = answer.system, answer.question
        for value in answer.value if isinstance(answer.value, list) else [answer.value]:
            about = [system.team.name, system.name, question.key, question.text]
            yield [*about, _flag(question.public), _cell(value)]


def overall(role: PhaseRole) -> str:
    """Return the phase's overall tables on the part that decides, or nothing if it has none."""
    query = OverallQuery.of(role, part=splits.final_part(role.phase))
    results = query.results(pairs=False)
    if not results:
        return ""
    return format_results(results, "csv", RankingExport.of_overall(query, results[0]).context)


def _entry_cells(test_set: TestSet, named: NamedEntry) -> CsvRow:
    entry = named.entry
    return [test_set.phase.slug, test_set.slug, entry.pk, entry.team.name, entry.name]


def _cell(value: str | float | bool) -> str | float:
    if isinstance(value, bool):
        return _flag(value)
    return _one_line(value) if isinstance(value, str) else value


def _flag(value: bool) -> str:
    return "true" if value else "false"


def _one_line(text: str) -> str:
    return " ".join(text.split())
