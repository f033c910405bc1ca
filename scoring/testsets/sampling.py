"""Drawing a test set: one pass over the corpus to decide, and one to fetch the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from scoring.testsets.rows import Numbering, Progress, Rows, Taken, pick, share
from scoring.testsets.sentences import NO_SENTENCES, SentenceSet
from scoring.wording import counted, listed

_FIRST_PASS_SHARE = 0.8  # The first pass is this much of the progress, and the second the rest.


@dataclass(frozen=True)
class Sample(Rows):
    """The drawn rows and the report on them."""

    report: Report


@dataclass(frozen=True)
class _FirstPass:
    """What the first pass learns of a corpus. `reasons` has the sieve's code for each segment."""

    sieve: Sieve
    reasons: NDArray[np.uint8]
    lengths: list[LengthCounts]
    documents: Documents
    domains: Domains
    numbering: Numbering

    def available(self) -> NDArray[np.bool_]:
        """Return whether each row may be drawn."""
        return np.asarray(self.reasons == 0)

    def removed(self) -> list[Removed]:
        """Return how many rows each reason has ruled out."""
        count_of_code = dict(enumerate(tally(self.reasons).tolist()))
        removed = []
        for name, label in self.sieve.labels.items():
            count = count_of_code.get(self.sieve.codes[name], 0)
            # This reason can arise only in a draw of whole documents, so a zero would confuse.
            if count or name != "taken_document":
                removed.append(Removed(name, label, count))
        return removed


@dataclass(frozen=True)
class _Choice:
    """The chosen segments, counted from 0, and how many more of their documents were ruled out."""

    rows: NDArray[np.int64]
    missing: int = 0


def draw(
    corpus: CorpusReader,
    plan: Plan,
    *,
    taken: Sequence[Rows] = (),
    kept_out: SentenceSet = NO_SENTENCES,
    progress: Progress | None = None,
) -> Sample:
    """Draw by `plan`. The result shares no line and no sentence with any of `taken`.

    Nor does it have a sentence of `kept_out`, which is for test sets that came from elsewhere.
    """
    earlier = Taken(taken)
    sieve = Sieve(plan.filters, earlier, kept_out)
    first_pass = _read(corpus, plan, sieve, share(progress, 0, _FIRST_PASS_SHARE))
    earlier.check_fits(first_pass.numbering.rows)
    if plan.unit == "document":
        choice = _choose_documents(plan, first_pass, earlier)
    else:
        choice = _choose_segments(plan, first_pass)
    chosen_rows = first_pass.numbering.rows_of(choice.rows)
    rows = _fetch(corpus, chosen_rows, share(progress, _FIRST_PASS_SHARE, 1))
    summary = _report(plan, corpus.names, first_pass, choice, rows)
    return Sample(rows.lines, rows.sides, rows.documents, rows.domains, summary)


def _read(corpus: CorpusReader, plan: Plan, sieve: Sieve, progress: Progress | None) -> _FirstPass:
    lengths = [LengthCounts() for _ in corpus.names]
    documents, domains = Documents(), Domains()
    numbering = Numbering()
    for rows, batch in numbering.follow(corpus.batches(progress)):
        _check_columns(batch, plan)
        sieve.add(batch.sides, rows)
        for counts, side in zip(lengths, batch.sides, strict=True):
            counts.add(side)
        domains.add(batch.domains or ())
        if plan.unit == "document":
            documents.add(batch.documents or ())
    return _FirstPass(sieve, sieve.finish(), lengths, documents, domains, numbering)


def _choose_segments(plan: Plan, first_pass: _FirstPass) -> _Choice:
    available = first_pass.available()
    _check_size(plan, available, first_pass)
    return _Choice(choose(available, first_pass.domains.codes(), plan))


def _choose_documents(plan: Plan, first_pass: _FirstPass, earlier: Taken) -> _Choice:
    """Choose among the documents that have an available row, and take all such rows of theirs."""
    documents = first_pass.documents.finish()
    if len(earlier.rows):
        # The rest of a document that an earlier draw has touched is ruled out too.
        taken = first_pass.numbering.segments_of(earlier.rows)
        is_touched = documents.rows_of(documents.having(taken))
        first_pass.sieve.mark(first_pass.reasons, "taken_document", is_touched)
    available = documents.having(first_pass.available())
    _check_size(plan, available, first_pass)
    domains = first_pass.domains.codes()
    if domains is not None:
        domains = domains[documents.opens]  # A document has the domain of its first row.
    rows = np.flatnonzero(documents.rows_of(choose(available, domains, plan)))
    kept = rows[first_pass.reasons[rows] == 0]
    return _Choice(kept, missing=len(rows) - len(kept))


def _fetch(corpus: CorpusReader, rows: NDArray[np.int64], progress: Progress | None) -> Rows:
    """Return the texts of the rows, by the faster way where the corpus's files allow it."""
    fetched = fetch_rows(corpus, rows, progress)
    if fetched is None:
        return pick(corpus, (rows + 1).tolist(), progress=progress)
    return fetched


def _report(
    plan: Plan, side_names: Sequence[str], first_pass: _FirstPass, choice: _Choice, rows: Rows
) -> Report:
    lengths = list(map(report.compare_lengths, side_names, first_pass.lengths, rows.sides))
    domains = report.compare_domains(first_pass.domains.counts(), rows.domains or ())
    positions = report.compare_positions(first_pass.available(), choice.rows)
    edges = first_pass.numbering.rows_of(np.array(positions.edges, np.int64))
    positions = replace(positions, edges=edges.tolist())
    warnings = []
    if choice.missing:
        other = "another test set" if "kept_out" in first_pass.sieve.codes else "an earlier draw"
        warnings.append(
            f"The drawn documents lack {counted(choice.missing, 'segment')} that a filter or "
            f"{other} ruled out."
        )
    warnings += report.flaws(rows)
    warnings += report.skews(plan, lengths, domains)
    warnings.append(report.PUBLIC_CORPUS)
    return Report(
        description=plan.describe(),
        corpus_segments=len(first_pass.reasons),
        available=sum(positions.corpus),
        segments=len(choice.rows),
        documents=len(set(rows.documents)) if rows.documents else None,
        removed=first_pass.removed(),
        positions=positions,
        lengths=lengths,
        domains=domains,
        warnings=warnings,
    )


def _check_columns(batch: Batch, plan: Plan) -> None:
    """Refuse a plan that needs a column which the corpus lacks."""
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


def _check_size(plan: Plan, is_available: NDArray[np.bool_], first_pass: _FirstPass) -> None:
    """Refuse a plan that wants more units than are available, and say what became of the rest."""
    total = len(is_available)
    available = int(np.count_nonzero(is_available))
    if plan.size <= available:
        return
    wanted = f"Cannot draw {counted(plan.size, plan.unit)}"
    if available == total:
        raise InputError(f"{wanted}: the corpus has only {total:,}.")
    causes = [
        f"{counted(removed.count, 'segment')} with {removed.label}"
        for removed in first_pass.removed()
        if removed.count
    ]
    raise InputError(
        f"{wanted}: the corpus has {total:,}, but only {available:,} after leaving out "
        f"{listed(causes, most=len(causes))}."
    )
