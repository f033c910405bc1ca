"""The schema of a significance test's settings, which test sets and rankings both state."""

from ninja import Schema
from pydantic import Field

from scoring.inference import AVERAGES, CORRECTIONS, TESTS, UNITS


class MethodInfo(Schema):
    test: str = Field(json_schema_extra={"enum": list(TESTS)})
    unit: str = Field(json_schema_extra={"enum": list(UNITS)}, description="What is resampled.")
    correction: str = Field(json_schema_extra={"enum": list(CORRECTIONS)})
    alpha: float = Field(description="A difference is significant when p is at most this.")
    resamples: int
    seed: int
    average: str = Field("segments", json_schema_extra={"enum": list(AVERAGES)})
