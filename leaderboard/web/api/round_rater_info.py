"""How the API describes a round's progress and its raters. It never holds a system's score."""

from dataclasses import asdict
from datetime import datetime
from typing import Self

from ninja import Schema
from pydantic import Field

from leaderboard.models import Round
from leaderboard.organizing.rounds import rater_reports
from leaderboard.organizing.rounds.rater_reports import RaterReport
from leaderboard.rating import claims, links, progress
from leaderboard.web.api.round_info import RoundInfo
from scoring.rating.attention import AttentionVerdict


class SpoiledCopiesInfo(Schema):
    lower: int = Field(description="How many copies the rater scored lower than the original.")
    same: int
    higher: int
    mean_drop: float | None
    verdict: AttentionVerdict


class RaterInfo(Schema):
    id: int = Field(description="It is the same in all of the task's rounds.")
    name: str
    team: int | None = Field(description="The id of the team whose outputs they are kept from.")
    left_out: bool
    link_works: bool
    link_number: int = Field(description="It is 1 at first, and rises with each replacement.")
    passages: int = Field(description="How many they have finished.")
    items: int = Field(description="How many texts they have scored, with the spoiled copies.")
    median_seconds: float | None = Field(description="For one of those texts.")
    last_active_at: datetime | None
    spoiled_copies: SpoiledCopiesInfo

    @classmethod
    def of(cls, report: RaterReport) -> Self:
        rater, attention = report.round_rater.rater, report.attention
        return cls(
            id=rater.pk,
            name=rater.name,
            team=rater.team_id,
            left_out=report.round_rater.left_out,
            link_works=links.works(rater),
            link_number=rater.link_number,
            passages=report.passages,
            items=report.items,
            median_seconds=report.median_seconds,
            last_active_at=report.last_active,
            spoiled_copies=SpoiledCopiesInfo(**asdict(attention), verdict=attention.verdict),
        )


class RoundProgressInfo(Schema):
    finished: int = Field(description="The segments of passages that a rater who counts finished.")
    held: int = Field(description="Those of passages that a rater is at work on.")
    waiting: int = Field(description="All other segments.")
    stuck: bool = Field(description="It is open, and nobody may take the segments that wait.")

    @classmethod
    def of(cls, round_: Round) -> Self:
        found = progress.of_round(round_)
        is_out_of_reach = found.stranded.passages > 0 or claims.is_paused(round_)
        return cls(
            finished=found.finished.segments,
            held=found.held.segments,
            waiting=found.waiting.segments,
            stuck=round_.is_open and not found.is_complete and is_out_of_reach,
        )


class WatchedRound(RoundInfo):
    progress: RoundProgressInfo
    rater_details: list[RaterInfo]

    @classmethod
    def with_raters(cls, round_: Round) -> Self:
        details = [RaterInfo.of(report) for report in rater_reports.of_round(round_)]
        return cls.of(round_, progress=RoundProgressInfo.of(round_), rater_details=details)
