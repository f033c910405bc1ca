"""Reading the text of a test set that a bundle lists. Each file that is at fault is named."""

from dataclasses import replace

from leaderboard.organizing.bundles.faults import Faults
from leaderboard.organizing.bundles.files import BundleFiles
from leaderboard.organizing.bundles.listed_test_sets import ListedTestSet
from leaderboard.organizing.corrections.numbers import parse_numbers
from leaderboard.rules import unclear_columns
from leaderboard.rules.uploads import ParallelFiles
from scoring import formats
from scoring.errors import InputError
from scoring.formats import speech
from scoring.formats.common.messages import counted, shown
from scoring.formats.streams.content import filled

PUBLIC, HIDDEN = "public", "hidden"
_HOW_TO_CHOOSE = (
    'Choose with columns = { source = "...", references = ["..."], id = "..." }, '
    'where id may be "none".'
)


class TextReader:
    """Reads one listed test set. Past a fault it goes on with what is sound, to find the others."""

    def __init__(self, listed: ListedTestSet, files: BundleFiles, faults: Faults) -> None:
        self._listed = listed
        self._files = files
        self._faults = faults

    def text(self) -> formats.TestSetText | None:
        """Return the test set's text, or None if not even its first file can be read."""
        listed = self._listed
        source = self._file("source", listed.source) if listed.source else None
        references = [
            file for path in listed.references if (file := self._file("references", path))
        ]
        documents = self._file("documents", listed.documents) if listed.documents else None
        has_first_file = source if listed.source else references
        text = self._assemble(source, references, documents) if has_first_file else None
        if text is None:
            return None
        for key, step in (
            ("ids", self._with_ids),
            ("domains", self._with_domains),
            ("dropped", self._without_dropped),
        ):
            if getattr(listed, key):
                with self._faults.at(f"{listed.place}, {key}"):
                    text = step(text)
        return formats.drop_blank_segments(text) if listed.scoring.drop_blank_references else text

    def public_part(self, size: int) -> list[bool] | None:
        """Return whether each segment is in the public part, if the bundle says so."""
        if not self._listed.public_part:
            return None
        with self._faults.at(f"{self._listed.place}, public_part"):
            words = self._column(self._listed.public_part, size)
            if set(words) != {PUBLIC, HIDDEN}:
                raise InputError(f"Each line must be “{PUBLIC}” or “{HIDDEN}”, with both in use.")
            return [word == PUBLIC for word in words]
        return None

    def sample(self, handed_out: formats.TestSetText) -> str:
        """Return the output that anyone may download to try a submission with, if there is one."""
        if not self._listed.sample:
            return ""
        with self._faults.at(f"{self._listed.place}, sample"):
            lines = self._column(self._listed.sample, handed_out.size)
            return "".join(f"{line}\n" for line in lines)
        return ""

    def _file(self, key: str, path: str) -> formats.File | None:
        with self._faults.at(f"{self._listed.place}, {key}"):
            return self._files.get(path)
        return None

    def _assemble(
        self,
        source: formats.File | None,
        references: list[formats.File],
        documents: formats.File | None,
    ) -> formats.TestSetText | None:
        """Read the files together. If that fails, try each beside the first, and return that."""
        place = self._listed.place
        try:
            return self._read(source, references, documents)
        except InputError as error:
            refusal = str(error)
        first = [] if source else references[:1]
        try:
            alone = self._read(source, first, None)
        except InputError:
            self._faults.add(f"{place}, {'source' if source else 'references'}", refusal)
            return None
        faults_before = len(self._faults)
        for reference in references[len(first) :]:
            with self._faults.at(f"{place}, references"):
                self._read(source, [*first, reference], None)
        with self._faults.at(f"{place}, documents"):
            self._read(source, first, documents)
        if len(self._faults) == faults_before:
            self._faults.add(place, refusal)
        return alone

    def _read(
        self,
        source: formats.File | None,
        references: list[formats.File],
        documents: formats.File | None,
    ) -> formats.TestSetText:
        selection = replace(self._listed.columns, lang=self._listed.details.get("target_lang"))
        with unclear_columns.advising(_HOW_TO_CHOOSE):
            text = ParallelFiles(source, references, documents).read_test_set(selection)
        if not self._listed.scoring.resegment:
            return text
        by_talk = speech.for_resegmenting(text, selection)
        # An empty choice of the documents' column says that the recordings are none either.
        return replace(by_talk, documents=text.documents) if selection.document == "" else by_talk

    def _column(self, path: str, size: int) -> list[str]:
        """Return the lines of a file that has one for each segment."""
        lines = self._files.lines(path)
        if not filled(lines) <= size <= len(lines):
            found = counted(filled(lines), "line")
            whole = "the source" if self._listed.source else "the test set"
            raise InputError(f"{shown(path)} has {found}, but {whole} has {size}.")
        return lines[:size]

    def _with_ids(self, text: formats.TestSetText) -> formats.TestSetText:
        ids = [" ".join(line.split()) for line in self._column(self._listed.ids, text.size)]
        if not all(ids) or len(set(ids)) < len(ids):
            raise InputError("Each segment needs an id that no other has.")
        if text.ids and text.ids != ids:
            raise InputError("The source or a reference has other ids of its own.")
        return replace(text, ids=ids)

    def _with_domains(self, text: formats.TestSetText) -> formats.TestSetText:
        lines = self._column(self._listed.domains, text.size)
        return replace(text, domains=[" ".join(line.split()) for line in lines])

    def _without_dropped(self, text: formats.TestSetText) -> formats.TestSetText:
        dropped = parse_numbers(self._listed.dropped, text.size)
        so_far = enumerate(text.scored or [True] * text.size, 1)
        return replace(text, scored=[was and number not in dropped for number, was in so_far])
