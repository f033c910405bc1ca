"""Every route. Only test sets lie directly under a task, so no slug has to be reserved."""

from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import IntConverter

from leaderboard.web.api import reference
from leaderboard.web.api.root import api
from leaderboard.web.views import (
    account_details,
    accounts,
    analysis,
    bulk_drafts,
    bundles,
    columns,
    contact,
    corpora,
    corrections,
    design,
    downloads,
    drafts,
    findings,
    invitations,
    managed_teams,
    operating,
    output_columns,
    outside_scores,
    overall,
    phases,
    questions,
    ranking_files,
    rankings,
    rated_entries,
    rating,
    removal,
    resegmented,
    round_export,
    round_opening,
    round_page,
    round_rater,
    round_results,
    score_previews,
    scorers,
    site,
    submissions,
    systems,
    tasks,
    teams,
    testsets,
    uploads,
)
from leaderboard.web.views.base import MOST_DIGITS


class _Id(IntConverter):
    regex = f"[0-9]{{1,{MOST_DIGITS}}}"


register_converter(_Id, "id")

_test_set = [
    path("", rankings.ranking, name="ranking"),
    path("ranking.<slug:suffix>", ranking_files.export, name="ranking-export"),
    path("systems/<id:pk>/", analysis.system, name="system"),
    path("pairs/<id:a>/<id:b>/", analysis.pair, name="pair"),
    path("metrics/", analysis.agreement, name="agreement"),
    path("versions/", rankings.versions, name="versions"),
    path("source", downloads.source, name="source"),
    path("document-ids", resegmented.documents, name="document-ids"),
    path("sample", downloads.example, name="example"),
    path("references/<id:number>", downloads.reference, name="reference"),
    path("submit/", submissions.submit, name="submit"),
    path("submissions/<id:pk>/", submissions.detail, name="submission"),
    path("submissions/<id:pk>/edit/", systems.edit_entry, name="edit-submission"),
    path("submissions/<id:pk>/file", downloads.uploaded, name="submission-file"),
    path("submissions/<id:pk>/output", downloads.output, name="submission-output"),
    path("submissions/<id:pk>/cut", resegmented.cut, name="submission-cut"),
    path("submissions/<id:pk>/primary", submissions.make_primary, name="make-primary"),
    path("submissions/<id:pk>/withdraw", submissions.withdraw, name="withdraw"),
    path("submissions/<id:pk>/disqualify", submissions.disqualify, name="disqualify"),
    path("submissions/<id:pk>/slot", submissions.slot, name="slot"),
    path("submissions/<id:pk>/rated-only", rated_entries.mark, name="rated-only"),
    path("submissions/<id:pk>/text/", rated_entries.set_text, name="rated-text"),
    path("submissions/<id:pk>/delete", submissions.delete_baseline, name="delete-baseline"),
]
_rounds = [
    path("", round_opening.listing, name="rounds"),
    path("new/", round_opening.new, name="new-round"),
    path("<id:pk>/", round_page.overview, name="round"),
    path("<id:pk>/raters/<id:rater>/", round_rater.manage, name="round-rater"),
    path("<id:pk>/settings/", round_results.change, name="round-settings"),
    path("<id:pk>/close/", round_results.close, name="close-round"),
    path("<id:pk>/delete/", round_results.delete, name="delete-round"),
    path("<id:pk>/tie-break", round_opening.tie_break, name="tie-break"),
    path("<id:pk>/ratings.csv", round_export.ratings, name="round-ratings"),
]
_manage_test_set: list[URLPattern | URLResolver] = [
    path("", testsets.overview, name="manage-test-set"),
    path("settings/", testsets.change, name="test-set-settings"),
    path("corrections/", corrections.correct, name="corrections"),
    path("corrections/<id:pk>/", corrections.review, name="correction"),
    path("versions/<id:number>/reason/", corrections.change_reason, name="version-reason"),
    path("outside-scores/", outside_scores.of_test_set, name="outside-scores"),
    path("outside-scores/<str:metric>/", outside_scores.change_metric, name="outside-metric"),
    path("rated-entries/new/", rated_entries.new, name="new-rated-entry"),
    path("rounds/", include(_rounds)),
    path("remove/", removal.of_test_set, name="remove-test-set"),
    path("design/", design.overview, name="design"),
    path("lines.txt", design.drawn_lines, name="drawn-lines"),
    path("overlap/<id:pk>/", design.overlap_check, name="overlap"),
]
_rate = [
    path("", rating.start, name="rate"),
    path("rounds/<id:pk>/next", rating.go_on, name="rate-next"),
    path("passages/<id:pk>/<id:number>/", rating.screen, name="rate-screen"),
    path("passages/<id:pk>/<id:number>/answer", rating.answer, name="rate-answer"),
]
_manage: list[URLPattern | URLResolver] = [
    path("", tasks.manage, name="manage"),
    path("settings/", tasks.change, name="task-settings"),
    path("people/", tasks.people, name="people"),
    path("people/invited/", invitations.accepted, name="invited"),
    path("remove/", removal.of_task, name="remove-task"),
    path("log/", tasks.log, name="log"),
    path("bundle/", bundles.manage, name="bundle"),
    path("export.zip", bundles.export, name="export"),
    path("new-phase/", phases.new, name="new-phase"),
    path("phases/<slug:phase>/", phases.change, name="phase-settings"),
    path("overall/", overall.rules, name="overall-rules"),
    path("outside-scores/", outside_scores.of_task, name="task-scores"),
    path("outside-scores/<id:pk>/", score_previews.review, name="scores-preview"),
    path("reveal", phases.reveal, name="reveal"),
    path("publish", findings.publish, name="publish"),
    path("questions/", questions.listing, name="questions"),
    path("questions/new/", questions.new, name="new-question"),
    path("questions/<id:pk>/", questions.change, name="question"),
    path("scorers/", scorers.overview, name="scorers"),
    path("scorers/<id:pk>/", scorers.live_metric, name="live-metric"),
    path("teams/", managed_teams.listing, name="manage-teams"),
    path("teams/new/", managed_teams.new, name="new-team"),
    path("teams/<id:pk>/", managed_teams.manage, name="manage-team"),
    path("teams/<id:pk>/merge/", managed_teams.merge, name="merge-team"),
    path("uploads/new/", drafts.upload, name="new-draft"),
    path("uploads/<id:pk>/", drafts.confirm, name="draft"),
    path("uploads/<id:pk>/columns/", columns.of_draft, name="draft-columns"),
    path("bulk-uploads/new/", bulk_drafts.upload, name="new-bulk-draft"),
    path("bulk-uploads/<id:pk>/", bulk_drafts.confirm, name="bulk-draft"),
    path("bulk-uploads/<id:pk>/<slug:row>/", columns.of_bulk_draft, name="bulk-draft-columns"),
    path("corpora/new/", corpora.upload, name="new-corpus"),
    path("corpora/<id:pk>/", corpora.detail, name="corpus"),
    path("corpora/<id:pk>/columns/", columns.of_corpus, name="corpus-columns"),
    path("corpora/<id:pk>/training.zip", corpora.training_data, name="training-data"),
    path("draws/<id:pk>/", corpora.draw, name="draw"),
    path("test-sets/<slug:test_set>/", include(_manage_test_set)),
]

urlpatterns = [
    path("", site.home, name="home"),
    path("healthz", operating.health_check, name="health"),
    path("status/", operating.status, name="status"),
    path("account/", accounts.account, name="account"),
    path("account/username/", account_details.username, name="username"),
    path("setup/<slug:token>/", site.first_organizer, name="setup"),
    path("new-task/", tasks.new, name="new-task"),
    path("new-task/bundle/", bundles.new_task, name="new-task-from-bundle"),
    path("tasks/<slug:task>/", tasks.task, name="task"),
    path("tasks/<slug:task>/<slug:test_set>/", include(_test_set)),
    path("overall/<slug:task>/", overall.table, name="overall"),
    path("overall/<slug:task>/ranking.<slug:suffix>", overall.export, name="overall-export"),
    path("findings/<slug:task>/<id:number>/", findings.findings, name="findings"),
    path("findings/<slug:task>/<id:number>/download", findings.archive, name="findings-download"),
    path(
        "findings/<slug:task>/<id:number>/overall.<slug:suffix>",
        findings.overall_export,
        name="findings-overall",
    ),
    path("sources/<slug:task>.zip", downloads.sources, name="sources"),
    path("samples/<slug:task>.zip", downloads.samples, name="samples"),
    path("submit/<slug:task>/", uploads.send, name="upload"),
    path("submit/<slug:task>/<id:pk>/", uploads.review, name="review-upload"),
    path(
        "submit/<slug:task>/<id:pk>/columns/<id:number>/",
        output_columns.choose,
        name="upload-columns",
    ),
    path("team/<slug:task>/", teams.own, name="team"),
    path("team/<slug:task>/systems/<id:pk>/", systems.edit, name="edit-system"),
    path("contact/<slug:task>/", contact.write, name="contact"),
    path("join/<slug:token>/", invitations.to_team, name="join"),
    path("invitations/<slug:token>/", invitations.to_task, name="invitation"),
    path("rate/<str:token>/", include(_rate)),
    path("manage/<slug:task>/", include(_manage)),
    path("api/v1/docs", reference.page, name="api-docs"),
    path("api/v1/", api.urls),
    path(
        "accounts/",
        include(
            [
                path("email/", account_details.AddressesView.as_view()),
                path("", include("allauth.urls")),
            ]
        ),
    ),
    path("admin/", admin.site.urls),
]

handler400 = "leaderboard.web.views.errors.bad_request"
handler403 = "leaderboard.web.views.errors.forbidden"
handler404 = "leaderboard.web.views.errors.not_found"
handler500 = "leaderboard.web.views.errors.server_error"
