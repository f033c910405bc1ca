"""What a round's raters will get to see that is still secret, for organizers to know beforehand."""

from django.contrib.auth.models import AnonymousUser

from leaderboard.models import Part, Task, TestSet, Version
from leaderboard.organizing.rounds import drawing
from leaderboard.organizing.rounds.planning import RoundPlan
from leaderboard.rules import access, schedule
from scoring.wording import counted


def secrets_shown(plan: RoundPlan) -> list[str]:
    """Return a sentence for each thing that raters will see and that a stranger cannot."""
    test_set = plan.request.test_set
    stranger = access.PhaseRole(AnonymousUser(), test_set.phase)
    is_public = not test_set.hidden and access.sees_task(stranger.visitor, test_set.task)
    sentences = []
    has_source = test_set.version.source_kind != Version.SourceKind.NONE
    if has_source and (not is_public or stranger.why_no_source):
        sentences.append(_about_the_source(test_set))
    if not (is_public and stranger.sees_data):
        sentences += _about_the_outputs(plan)
    return sentences


def _about_the_source(test_set: TestSet) -> str:
    is_draft = test_set.task.visibility == Task.Visibility.DRAFT
    if test_set.hidden or is_draft or not schedule.has_opened(test_set.phase):
        return "The source of these segments, which is not out yet."
    return "The source of these segments, which only those who take part can get."


def _about_the_outputs(plan: RoundPlan) -> list[str]:
    test_set, sentences = plan.request.test_set, []
    systems = [entry for entry in plan.submissions if not entry.rated_only]
    teams = {entry.team_id for entry in systems if not entry.team.of_organizers}
    owners = [counted(len(teams), "team")] if teams else []
    if baselines := [entry for entry in systems if entry.team.of_organizers]:
        owners.append(counted(len(baselines), "baseline"))
    if owners:
        sentences.append(f"The outputs of {' and '.join(owners)}, without names.")
    if len(systems) < plan.system_count:
        still_open = "" if schedule.has_ended(test_set.phase) else " Teams can still submit."
        sentences.append(f"A human reference, as one of the outputs.{still_open}")
    if systems and test_set.version.cut_digest:
        sentences.append("Where the outputs were cut to the references, which tells of those.")
    if drawing.part_to_rate(test_set.phase) == Part.HIDDEN:
        sentences.append("Segments that are all in the hidden part.")
    return sentences
