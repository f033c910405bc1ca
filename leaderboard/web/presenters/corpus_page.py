"""The page of a corpus: what it holds, what was drawn from it, and the training data."""

from collections.abc import Iterable
from dataclasses import dataclass

from leaderboard.models import Corpus, Draw, Job, TestSet
from leaderboard.organizing.corpora import files, kept_out, training
from leaderboard.rules.access import Role
from leaderboard.web.presenters.elements import JobStatus
from scoring import testsets as sampling
from scoring.wording import counted, listed


@dataclass(frozen=True)
class CorpusPage:
    corpus: Corpus
    reading: JobStatus
    contents: str  # a sentence, once a worker has read the corpus through
    draws: list[tuple[Draw, str]]  # each with its plan in words
    test_sets: str  # those whose sentences are kept out, in words, if the task has any
    writing: JobStatus
    training_data: str  # its size in words, if it is ready and up to date
    why_outdated: str  # if there is training data that is not
    has_training_data: bool  # whether it is ready, outdated, being written or has failed
    can_choose_columns: bool
    made_from: str  # what deleting the corpus takes with it
    live: bool


def present(
    role: Role, corpus: Corpus, survey_job: Job | None, training_job: Job | None
) -> CorpusPage:
    reading = JobStatus(role, survey_job, "Reading the corpus")
    writing = JobStatus(role, training_job, "Writing the training data")
    survey = files.survey_of(corpus)
    draws = corpus.draws.defer("report").select_related("test_set")
    data = training.stored(corpus)
    why_outdated = training.why_outdated(data) if data else ""
    counts = sampling.TrainingCounts(**data.counts) if data and not why_outdated else None
    return CorpusPage(
        corpus=corpus,
        reading=reading,
        contents=_contents(survey) if survey else "",
        draws=[(draw, sampling.Plan.from_dict(draw.plan).describe()) for draw in draws],
        test_sets=test_sets_in_words(kept_out.test_sets_of(corpus.task_id)),
        writing=writing,
        training_data=_training_size(counts) if counts else "",
        why_outdated=why_outdated,
        has_training_data=training.is_begun(corpus),
        can_choose_columns=not any(draw.test_set for draw in draws),
        made_from=made_from(corpus),
        live=reading.unfinished or writing.unfinished,
    )


def test_sets_in_words(test_sets: Iterable[TestSet]) -> str:
    """Return a phrase such as "2 test sets (“Dev” and “Test”)", or nothing if there are none."""
    titles = [f"“{test_set}”" for test_set in test_sets]
    return f"{counted(len(titles), 'test set')} ({listed(titles)})" if titles else ""


def made_from(corpus: Corpus) -> str:
    """Return a phrase for the corpus's previews and training data, or nothing if it has none."""
    parts = []
    if previews := corpus.draws.filter(test_set=None).count():
        parts.append(counted(previews, "unconfirmed draw"))
    if training.is_begun(corpus):
        parts.append("its training data")
    return listed(parts)


def _contents(survey: sampling.Survey) -> str:
    sentence = f"{survey.segments:,} segments"
    if survey.documents:
        sentence += f" in {counted(survey.documents, 'document')}"
    if survey.domains:
        sentence += f", from {counted(len(survey.domains), 'domain')}"
    return f"{sentence}."


def _training_size(counts: sampling.TrainingCounts) -> str:
    left_out = []
    if counts.drawn:
        duplicates = counted(counts.duplicates, "duplicate")
        left_out.append(f"{counts.drawn:,} that were drawn, {duplicates} of those")
    if counts.kept_out:
        which = "another test set" if counts.drawn else "a test set"
        left_out.append(f"{counts.kept_out:,} with a sentence of {which}")
    return f"{counted(counts.written, 'segment')}. Left out: {', and '.join(left_out) or 'none'}."
