"""Keeping the warnings of a wrong script true when a test set's target language is corrected."""

from collections.abc import Iterable

from leaderboard.evaluation import versions
from leaderboard.models import Output, Submission, TestSet, Version
from scoring.formats.checks.text import check_references, check_script, is_about_script


def for_version(version: Version, lang: str) -> list[str]:
    """Return the version's warnings as they are if its references should be in this language."""
    found = check_references(versions.whole(version), lang=lang)
    return _renewed(version.warnings, list(filter(is_about_script, found)))


def renew(test_set: TestSet, submission_ids: Iterable[int]) -> None:
    """Hold these entries against the test set's language, and save the warnings that change.

    Call it outside a job's transaction, as a request locks an entry before it locks a job.
    """
    lang = test_set.target_lang
    for submission_id in submission_ids:
        output = Output.objects.filter(submission=submission_id)
        for segments, stored in output.values_list("segments", "submission__warnings"):
            found = check_script(segments, versions.handed_out(test_set), lang=lang)
            if (warnings := _renewed(stored, found)) != stored:
                entry = Submission.objects.filter(pk=submission_id, test_set__target_lang=lang)
                entry.update(warnings=warnings)


def _renewed(stored: list[str], about_script: list[str]) -> list[str]:
    kept = [one for one in stored if one in about_script or not is_about_script(one)]
    return list(dict.fromkeys([*kept, *about_script]))
