"""What a new version records about resegmentation, and what that setting refuses."""

from leaderboard.config.json_digests import json_digest
from leaderboard.models import Output, Version
from scoring import formats
from scoring.errors import InputError
from scoring.resegmentation import Resegmenter, choose_unit
from scoring.wording import listed


def record(
    version: Version, latest: Version | None, text: formats.TestSetText, *, is_on: bool
) -> None:
    """Fill in the setting of a version that is not saved yet, and the digest of its cuts.

    Each version after one with resegmentation has that digest too, as entries that came by document
    must still be cut.
    """
    if not is_on and not (latest and latest.cut_digest):
        return
    options = version.options
    unit = choose_unit(options.lang, [text.only_scored(side) for side in text.references])
    if is_on and text.references:
        Resegmenter(text.references, text.documents, options)  # It refuses a long document.
    elif not is_on and not text.references and latest:
        _require_nothing_to_cut(version, latest)
    version.resegment = unit if is_on else ""
    basis = [text.references, text.documents, unit, options.normalize]
    version.cut_digest = json_digest(basis)


def what_a_change_does(latest: Version) -> str:
    """Return the sentences that say what becomes of the entries if the setting is switched."""
    if not latest.test_set.submissions.exclude(upload=None).exists():
        return ""
    if not latest.resegment:
        return (
            "If you turn it on, the entries that are there now are joined by document, cut and "
            "scored again, like new ones. Their own segments are kept."
        )
    in_segments = (
        "If you turn it off, entries that came in the test set's segments are scored in those."
    )
    count = _count_by_document(latest)
    if not count:
        return in_segments
    others = "The 1 entry" if count == 1 else f"The {count:,} entries"
    return f"{in_segments} {others} that came by document will stay ranked, and still be cut."


def _count_by_document(version: Version) -> int:
    """Return how many entries of the version's test set came by document."""
    outputs = Output.objects.filter(submission__test_set=version.test_set_id)
    return outputs.exclude(documents=None).count() if version.cut_digest else 0


def _require_nothing_to_cut(version: Version, latest: Version) -> None:
    """Refuse a version that would rank without a reference, and so without some of its entries."""
    labels = [measure.label for measure in version.measures if not measure.reads_reference]
    if labels and _count_by_document(latest):
        raise InputError(
            f"Some entries came by document, and {listed(labels)} can score those only once they "
            "are cut to a reference. Keep a reference, or keep resegmentation on."
        )
