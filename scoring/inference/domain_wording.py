"""What a ranking says about its domains.

It names none, as that would tell which segments lie in a test set's public part.
"""

from scoring.inference.averaging import MOST_DOMAINS
from scoring.inference.field import Field
from scoring.wording import counted


def describe_domains(field: Field) -> list[str]:
    """Return the sentences that say how scores were averaged by domain, if they were."""
    maps, test_sets = field.domain_maps, len(field.test_sets)
    if not maps:
        return []
    if test_sets == 1:
        domains = counted(len(maps[0].rows), "domain")
        mean = f"Scores are averaged by domain: each is the plain mean of the scores in {domains}"
    else:
        which = "each test set" if len(maps) == test_sets else f"{len(maps)} of the test sets"
        mean = f"In {which}, scores are averaged by domain, with the same weight for each"
    kinds = {lane.units.kind for lane in field.lanes if lane.is_domain}
    units = " and ".join(f"{kind}s" for kind in sorted(kinds))
    sentences = [f"{mean}, and {units} are resampled within their domains."]
    if any(one.strays for one in maps):
        sentences.append("A domain of a single segment, such as WMT's canary line, is left out.")
    return sentences


def warn_of_domains(field: Field) -> list[str]:
    """Return the reasons to doubt a ranking that was to be averaged by domain."""
    if field.method.average != "domains":
        return []
    if not field.domain_maps:
        return [
            f"Averaging by domain needs from 1 to {MOST_DOMAINS} domains, which these segments do "
            "not have. Scores are over all segments at once instead."
        ]
    warnings = []
    if any("" in one.rows for one in field.domain_maps):
        warnings.append("Some segments have no domain. Together they count as one more domain.")
    if spanning := max(common.documents_in_several_domains for common in field.sources):
        warnings.append(
            f"The segments of {counted(spanning, 'document')} lie in several domains. Each "
            "domain's share is resampled on its own, which can be too confident."
        )
    return warnings
