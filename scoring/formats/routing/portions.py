"""Dividing the files of an upload into portions, each of which is one test set's output."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import NO_SELECTION, Selection, SystemOutput, TestSetText
from scoring.formats.outputs import arrange_outputs, output_file, read_outputs
from scoring.formats.parsed import ParsedFile
from scoring.formats.routing import paths, records
from scoring.formats.routing.destinations import Destination
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File

_FORMATS_WITHOUT_COLUMNS = ("text", "xml", "sgml")


@dataclass(frozen=True)
class Portion:
    """A file, or some of its records, and the test sets that it may be meant for."""

    file: File
    candidates: list[Destination] = field(default_factory=list)
    records: str = ""  # says which records, unless it is the whole file
    is_no_output: bool = False  # It is a README or the like.
    selection: Selection = NO_SELECTION
    is_table: bool = False
    content: Content | None = None
    parsed: ParsedFile | None = None
    refusal: InputError | None = None  # says why it could not be parsed

    @property
    def label(self) -> str:
        """Return its name in messages, such as "all.jsonl (the 87 records for en-is)"."""
        name = shown(self.file.name, 300)
        return f"{name} ({self.records})" if self.records else name

    def read(self, test_set: TestSetText, lang: str = "") -> list[SystemOutput]:
        """Return the output of each system that it holds, as `read_outputs` does for a file.

        A whole table is parsed again, as the test set and its language may tell its columns apart.
        """
        if self.content and self.is_table and not self.records:
            selection = replace(self.selection, lang=lang or None)
            return read_outputs(
                self.file, test_set, selection=selection, limits=self.content.limits
            )
        if self.content is None or self.parsed is None:
            raise self.refusal or InputError(f"{self.label} cannot be read.")
        return arrange_outputs(self.content, self.parsed, test_set)


def divide(
    files: Sequence[File],
    destinations: Sequence[Destination],
    limits: Limits = DEFAULT_LIMITS,
    selections: Sequence[Selection] = (),
) -> list[Portion]:
    """Return the portions of the files. One has a place only if it has exactly one candidate.

    `selections` has the chosen columns of each file, if any are chosen.
    """
    index = records.IdIndex(destinations)
    portions = []
    for file, selection in zip(files, selections or [NO_SELECTION] * len(files), strict=True):
        whole = _whole(file, selection, limits)
        if len(files) > 1 and paths.is_no_output(file.name):
            portions.append(replace(whole, is_no_output=True))
        else:
            named = replace(whole, candidates=paths.named_in(file.name, destinations))
            portions += _by_ids(named, index)
    return _with_only_possible_place(portions, destinations)


def _whole(file: File, selection: Selection, limits: Limits) -> Portion:
    whole = Portion(file, selection=selection)
    try:
        given = output_file(Content(file, limits), selection)
        is_table = given.format not in _FORMATS_WITHOUT_COLUMNS
        whole = replace(whole, content=given.content, is_table=is_table)
        return replace(whole, parsed=given.read())
    except InputError as error:
        # The traceback would keep all that was read of the file in memory.
        return replace(whole, refusal=error.with_traceback(None))


def _by_ids(whole: Portion, index: records.IdIndex) -> list[Portion]:
    """Split a file that covers several test sets, or place one whose name does not tell."""
    parsed = whole.parsed
    if parsed is None:
        return [whole]
    shares = index.share_out(parsed)
    covers_several = len(shares.rows) > 1 and not shares.overlap
    if not shares.rows:
        return [whole]
    if len(whole.candidates) == 1:
        # Ids that other test sets happen to have, such as line numbers, do not overrule a name.
        is_by_chance = shares.unclaimed and whole.candidates[0] not in shares.rows
        if is_by_chance or not covers_several:
            return [whole]
    if shares.overlap:
        named_too = [one for one in whole.candidates if one in shares.rows]
        return [replace(whole, candidates=named_too or whole.candidates or list(shares.rows))]
    if not covers_several and not shares.unclaimed:
        return [replace(whole, candidates=list(shares.rows))]

    def part(rows: list[int], which: str, candidates: list[Destination]) -> Portion:
        described = f"{counted(len(rows), 'record')} {which}"
        some = records.excerpt(parsed, rows)
        return replace(whole, candidates=candidates, records=described, parsed=some)

    parts = [part(sorted(rows), f"for {one.slug}", [one]) for one, rows in shares.rows.items()]
    if rest := shares.unclaimed:
        ids = parsed.ids or parsed.documents or []
        parts.append(part(rest, f"with other ids: {listed([ids[row] for row in rest], 1)}", []))
    return parts


def _with_only_possible_place(
    portions: list[Portion], destinations: Sequence[Destination]
) -> list[Portion]:
    """Give a lone output to the only open test set, unless its name speaks of another."""
    outputs = [portion for portion in portions if not portion.is_no_output]
    open_ones = [one for one in destinations if one.is_open]
    if len(outputs) != 1 or len(open_ones) != 1:
        return portions
    [lone] = outputs
    if lone.candidates or paths.holds_known_pair(lone.file.name, destinations):
        return portions
    return [replace(one, candidates=open_ones) if one is lone else one for one in portions]
