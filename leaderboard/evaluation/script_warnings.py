"""Keeping the warnings of a wrong script true when a test set's target language is corrected."""

from collections.abc import Iterable
from dataclasses import replace

from leaderboard.evaluation import versions
from leaderboard.models import Output, Submission, TestSet, Version
from scoring.formats.checks.text import check_references, check_script, is_about_script
from scoring.resegmentation import check_by_document, segments_by_document
from scoring.resegmentation.documents import join_documents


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
        for row in output.values_list("segments", "documents", "submission__warnings"):
            segments, documents, stored = row
            found = _about_script(test_set, segments, documents)
            if (warnings := _renewed(stored, found)) != stored:
                entry = Submission.objects.filter(pk=submission_id, test_set__target_lang=lang)
                entry.update(warnings=warnings)


def _about_script(test_set: TestSet, texts: list[str], documents: list[str] | None) -> list[str]:
    """Check an output as its upload is checked, which with resegmentation is by document."""
    source, lang = versions.handed_out(test_set), test_set.target_lang
    if documents is None and not test_set.version.resegment:
        return check_script(texts, source, lang=lang)
    if documents is None:
        documents = test_set.version.columns("document").get("document", [])
        texts = join_documents(texts, segments_by_document(documents, source.size))
    source = replace(source, documents=documents if any(documents) else None)
    return list(filter(is_about_script, check_by_document(texts, source, lang=lang)))


def _renewed(stored: list[str], about_script: list[str]) -> list[str]:
    kept = [one for one in stored if one in about_script or not is_about_script(one)]
    return list(dict.fromkeys([*kept, *about_script]))
