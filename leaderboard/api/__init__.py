"""The JSON API under /api/v1/."""

from typing import Any

from django.http import HttpRequest
from ninja import NinjaAPI

from leaderboard import access
from leaderboard.results import View

api = NinjaAPI(title="deadheat", version="1", docs_url=None, urls_namespace="api")


@api.get("/tasks/{task}/test-sets/{test_set}/ranking")
def ranking(request: HttpRequest, task: str, test_set: str) -> dict[str, Any]:
    role = access.role(request.user, task)
    view = View.of(role, role.test_set(test_set))
    return {"rankings": [result.as_dict() for result in view.results()]}
