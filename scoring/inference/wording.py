"""A ranking states its method and its weak spots in these plain words."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, isfinite

from scoring.inference.domain_wording import describe_domains, warn_of_domains
from scoring.inference.field import Field
from scoring.inference.method import MAX_RESAMPLES, Method
from scoring.inference.units import MIN_DOCUMENTS, Units
from scoring.wording import counted, decimals

FEW_UNITS = 100
TOO_FEW_TO_BOOTSTRAP = 10
# With fewer resamples than this beyond the threshold, the seed decides close calls.
_STEADY_TAIL = 10

_TESTS = {
    "bootstrap": "a two-sided paired bootstrap",
    "koehn": "Koehn's one-sided paired bootstrap",
    "shifted": "a one-sided shifted bootstrap",
    "randomization": "two-sided approximate randomization",
}
GLOSSARY = (
    "An interval is where the score falls in 95% of the resamples; two systems can differ "
    "although their intervals overlap.",
    "A win share is the share of resamples in which one system scores better than the other.",
    "A p-value says how often a gap this large would arise by chance between equally good "
    "systems. It is not the chance that the two systems are equal.",
)


def describe(field: Field) -> list[str]:
    """Return the sentences that say how a ranking was made."""
    method, draws, test_sets = field.method, field.draws, len(field.test_sets)
    sentences = [_describe_test(method, draws), *describe_domains(field)]
    if test_sets > 1:
        sentences += [
            f"A score is the mean over {test_sets} test sets; those with the same sources are "
            "resampled together.",
            "Scales differ between languages, so a test set with wider gaps weighs more.",
        ]
    if field.stand_ins:
        sentences.append(_describe_missing(field.stand_ins))
    small = [units for units in draws if units.drawn < units.count]
    if small and field.domain_maps:
        sentences.append("From a small domain, a bootstrap resample draws fewer than it has.")
    elif small:
        drawn = f"{small[0].drawn} of them" if test_sets == 1 else "slightly fewer"
        sentences.append(f"As the sample is small, a bootstrap resample draws {drawn}.")
    return [*sentences, *_describe_error_rate(method, draws), *GLOSSARY]


def _describe_missing(stand_ins: Sequence[float]) -> str:
    places = decimals(stand_ins)
    low, high = (f"{round(score, places):g}" for score in (min(stand_ins), max(stand_ins)))
    score = low if low == high else f"from {low} to {high}, by test set"
    return f"A test set that a system lacks counts as the worst score ({score}) in every resample."


def _describe_test(method: Method, draws: Sequence[Units]) -> str:
    # Under max-T, the one-sided tests become the two-sided bootstrap.
    test = method.test if method.one_sided or method.test == "randomization" else "bootstrap"
    units_by_kind: Counter[str] = Counter()
    for units in draws:
        units_by_kind[units.kind] += units.count
    resampled = " and ".join(counted(count, kind) for kind, count in sorted(units_by_kind.items()))
    return (
        f"Each pair of systems is compared by {_TESTS[test]}, on "
        f"{counted(method.resamples, 'resample')} of the {resampled} (seed {method.seed})."
    )


def _describe_error_rate(method: Method, draws: Sequence[Units]) -> list[str]:
    sentences = [f"A difference is significant when p is at most {method.alpha:g}."]
    if method.correction == "max-t":
        sentences.append(
            "The p-values are corrected by max-T, so that this error rate holds for all pairs "
            "at once."
        )
        if method.test != "randomization" and any(isfinite(units.freedom) for units in draws):
            sentences.append("They allow for the size of the sample by Student's t.")
    elif method.one_sided:
        sentences.append(
            "The scores choose the direction of this one-sided test, so it calls equal systems "
            "different at about twice that rate."
        )
    else:
        sentences.append(
            "That error rate holds for each pair alone: among many pairs, expect some false alarms."
        )
    return sentences


def find_warnings(field: Field) -> list[str]:
    """Return the reasons to doubt a ranking, each once: for the smallest test set it holds for."""
    method, draws = field.method, [common.units for common in field.sources]
    subject = "The test set" if len(field.test_sets) == 1 else "A test set"
    by_reason: dict[str, str] = {}
    for units in sorted(draws, key=lambda units: units.count, reverse=True):
        by_reason |= _about_units(method, units, subject)
    return [*by_reason.values(), *warn_of_domains(field), *_about_resamples(method)]


def _about_units(method: Method, units: Units, subject: str) -> dict[str, str]:
    """Return the warnings about one draw, each under a word for its reason."""
    warnings = {}
    if method.unit == "document" and units.documents is None:
        warnings["no ids"] = f"{subject} has no document ids, so segments were resampled instead."
    if units.count < FEW_UNITS:
        warning = (
            f"{subject} has only {counted(units.count, units.kind)}. With fewer than {FEW_UNITS}, "
            "intervals and p-values are rough and can be too confident."
        )
        if units.count < TOO_FEW_TO_BOOTSTRAP and method.test != "randomization":
            warning += " Only the randomization test holds its error rate on so few."
        warnings["few units"] = warning
    documents = units.documents or 0
    has_few_documents = 0 < documents < FEW_UNITS
    segments_share_documents = documents < units.segments
    if units.kind == "segment" and has_few_documents and segments_share_documents:
        reason = f" (it takes {MIN_DOCUMENTS} to resample those)" if method.unit == "auto" else ""
        warnings["few documents"] = (
            f"{subject} has segments from only {counted(documents, 'document')}{reason}. "
            "Segments of one document tend to succeed or fail together, so resampling them one "
            "by one can be too confident."
        )
    return warnings


def _about_resamples(method: Method) -> list[str]:
    resamples = counted(method.resamples, "resample")
    needed = method.tails * _STEADY_TAIL / method.alpha
    advice = f"Use {ceil(needed):,} or more." if needed <= MAX_RESAMPLES else "Use a larger alpha."
    smallest_p = min(1, method.tails / (method.resamples + 1))
    if smallest_p > method.alpha:
        return [
            f"With {resamples}, p cannot fall below {smallest_p:.3g}, so no difference can be "
            f"significant at alpha {method.alpha:g}. {advice}"
        ]
    if method.resamples < needed:
        return [
            f"With only {resamples} at alpha {method.alpha:g}, another seed may change which "
            f"differences are significant. {advice}"
        ]
    return []
