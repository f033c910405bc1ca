"""Dividing the files of an upload into portions, each of which is one test set's output."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.common.model import SystemOutput, TestSetText
from scoring.formats.outputs import arrange_outputs, parse_output
from scoring.formats.parsed import ParsedFile
from scoring.formats.routing import paths, records
from scoring.formats.routing.destinations import Destination
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File


@dataclass(frozen=True)
class Portion:
    """A file, or some of its records, and the test sets that it may be meant for."""

    file: File
    candidates: list[Destination] = field(default_factory=list)
    records: str = ""  # says which records, unless it is the whole file
    is_no_output: bool = False  # It is a README or the like.
    fault: str = ""  # says why it cannot be read, whatever the test set
    parsed: tuple[Content, ParsedFile] | None = None

    @property
    def label(self) -> str:
        """Return its name in messages, such as "all.jsonl (the 87 records for en-is)"."""
        name = shown(self.file.name, 300)
        return f"{name} ({self.records})" if self.records else name

    def read(self, test_set: TestSetText) -> list[SystemOutput]:
        """Return the output of each system that it holds, as `read_outputs` does for a file."""
        if self.parsed is None:
            raise InputError(self.fault)
        return arrange_outputs(*self.parsed, test_set)


def divide(
    files: Sequence[File], destinations: Sequence[Destination], limits: Limits = DEFAULT_LIMITS
) -> list[Portion]:
    """Return the portions of the files. One has a place only if it has exactly one candidate."""
    index = records.IdIndex(destinations)
    portions = []
    for file in files:
        whole = _whole(file, limits)
        if len(files) > 1 and paths.is_no_output(file.name):
            portions.append(replace(whole, is_no_output=True))
        else:
            named = replace(whole, candidates=paths.named_in(file.name, destinations))
            portions += _by_ids(named, index)
    return _with_only_possible_place(portions, destinations)


def _whole(file: File, limits: Limits) -> Portion:
    try:
        content = Content(file, limits)
        return Portion(file, parsed=(content, parse_output(content)))
    except InputError as error:
        return Portion(file, fault=str(error))


def _by_ids(whole: Portion, index: records.IdIndex) -> list[Portion]:
    """Split a file that covers several test sets, or place one whose name does not tell."""
    if whole.parsed is None:
        return [whole]
    content, parsed = whole.parsed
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
        return Portion(whole.file, candidates, described, parsed=(content, some))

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
