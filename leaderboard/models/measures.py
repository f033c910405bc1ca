"""What a version of a test set records about each of its metrics."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Measure:
    """A metric as one version uses it. Pages show this, so they never load the metric itself."""

    name: str
    label: str
    signature: str
    higher_is_better: bool
    slow: bool
    kind: str  # says where its statistics come from; see `evaluation.kinds`
    # These say which texts the metric reads besides the output. Uploaded scores ignore them.
    reads_reference: bool = True
    reads_source: bool = False
    # It reads one reference for each segment, however many the test set has.
    reads_one_reference: bool = False
    # Its scores are human ratings, against which the other metrics are judged.
    by_people: bool = False
    # Scores that come from outside are stored under this key, or without one under the signature.
    scores_key: str = ""
    # These are the names of the measures that it combines.
    parts: tuple[str, ...] = ()
    # All of those parts are meant for the entries that are only rated.
    parts_rank_rated: bool = False
    # These are for a round of rating: how many raters count, and whether it is a tie-break.
    # They stay out of the repr, by which the analyses of pairs that are stored know their measure.
    raters: int = field(default=0, repr=False)
    breaks_tie: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "parts", tuple(self.parts))  # JSON gives a list.
