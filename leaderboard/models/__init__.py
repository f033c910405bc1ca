"""What the site stores, one module for each subject."""

from leaderboard.models.accounts import ApiToken, RateWindow, SentForm, User
from leaderboard.models.bulk_drafts import BulkDraft, BulkDraftFile
from leaderboard.models.corpora import (
    Corpus,
    CorpusFile,
    Draw,
    DrawBlock,
    OverlapCheck,
    TrainingData,
)
from leaderboard.models.held_corrections import HeldCorrection
from leaderboard.models.held_uploads import HeldFile, HeldUpload
from leaderboard.models.jobs import Job, Worker
from leaderboard.models.live import LiveMetric, LiveScores, ScorerToken, SeenScorer
from leaderboard.models.measures import Measure
from leaderboard.models.messages import Mail
from leaderboard.models.pair_analyses import PairAnalysis, PairBlock
from leaderboard.models.phases import Extension, Phase
from leaderboard.models.questions import Answer, Question
from leaderboard.models.rankings import (
    BaseRanking,
    OutsideScores,
    OverallRanking,
    Part,
    Screening,
    Statistics,
    TestSetRanking,
)
from leaderboard.models.raters import Assignment, Item, Rater, RoundRater
from leaderboard.models.records import Archive, Event, Publication
from leaderboard.models.rounds import Criterion, Passage, Round
from leaderboard.models.score_uploads import HeldScores, HeldScoresFile, ScoresUpload
from leaderboard.models.splits import Split
from leaderboard.models.submissions import Cut, Output, Submission, Upload
from leaderboard.models.systems import System
from leaderboard.models.tasks import Task, TaskAddress
from leaderboard.models.teams import Membership, Team
from leaderboard.models.testsets import (
    Draft,
    DraftFile,
    FileRole,
    TestSet,
    TestSetBlock,
    Version,
)

__all__ = [
    "Answer",
    "ApiToken",
    "Archive",
    "Assignment",
    "BaseRanking",
    "BulkDraft",
    "BulkDraftFile",
    "Corpus",
    "CorpusFile",
    "Criterion",
    "Cut",
    "Draft",
    "DraftFile",
    "Draw",
    "DrawBlock",
    "Event",
    "Extension",
    "FileRole",
    "HeldCorrection",
    "HeldFile",
    "HeldScores",
    "HeldScoresFile",
    "HeldUpload",
    "Item",
    "Job",
    "LiveMetric",
    "LiveScores",
    "Mail",
    "Measure",
    "Membership",
    "Output",
    "OutsideScores",
    "OverallRanking",
    "OverlapCheck",
    "PairAnalysis",
    "PairBlock",
    "Part",
    "Passage",
    "Phase",
    "Publication",
    "Question",
    "RateWindow",
    "Rater",
    "Round",
    "RoundRater",
    "ScorerToken",
    "ScoresUpload",
    "Screening",
    "SeenScorer",
    "SentForm",
    "Split",
    "Statistics",
    "Submission",
    "System",
    "Task",
    "TaskAddress",
    "Team",
    "TestSet",
    "TestSetBlock",
    "TestSetRanking",
    "TrainingData",
    "Upload",
    "User",
    "Version",
    "Worker",
]
