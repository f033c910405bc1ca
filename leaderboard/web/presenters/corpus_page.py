"""The page of a corpus: what it holds, what was drawn from it, and the training data."""

from dataclasses import dataclass

from leaderboard.models import Corpus, Draw, Job
from leaderboard.organizing.corpora import files, training
from leaderboard.rules.access import Role
from leaderboard.web.presenters.elements import JobStatus
from scoring import testsets as sampling
from scoring.wording import counted


@dataclass(frozen=True)
class CorpusPage:
    corpus: Corpus
    reading: JobStatus
    contents: str  # a sentence, once a worker has read the corpus through
    draws: list[tuple[Draw, str]]  # each with its plan in words
    writing: JobStatus
    training_data: str  # its size in words, if it is ready and up to date
    live: bool


def present(
    role: Role, corpus: Corpus, survey_job: Job | None, training_job: Job | None
) -> CorpusPage:
    reading = JobStatus(role, survey_job, "Reading the corpus")
    writing = JobStatus(role, training_job, "Writing the training data")
    survey = files.survey_of(corpus)
    draws = corpus.draws.defer("report").select_related("test_set")
    data = training.current(corpus)
    return CorpusPage(
        corpus=corpus,
        reading=reading,
        contents=_contents(survey) if survey else "",
        draws=[(draw, sampling.Plan.from_dict(draw.plan).describe()) for draw in draws],
        writing=writing,
        training_data=_training_size(sampling.TrainingCounts(**data.counts)) if data else "",
        live=reading.unfinished or writing.unfinished,
    )


def _contents(survey: sampling.Survey) -> str:
    sentence = f"{survey.segments:,} segments"
    if survey.documents:
        sentence += f" in {counted(survey.documents, 'document')}"
    if survey.domains:
        sentence += f", from {counted(len(survey.domains), 'domain')}"
    return f"{sentence}."


def _training_size(counts: sampling.TrainingCounts) -> str:
    duplicates = counted(counts.duplicates, "duplicate")
    return (
        f"{counts.written:,} segments. "
        f"Left out: {counts.drawn:,} that were drawn and {duplicates} of those."
    )
