"""The names in the OpenAPI document, which stay the same when the code behind them moves.

Generated clients turn these into the names of their functions and classes.
"""

from functools import cached_property
from typing import Any

from ninja import NinjaAPI
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

# These schemas are published under another name than that of their class. Ninja names the
# classes of a page and of its parameters itself.
_SCHEMA_NAMES = {
    "Approval": "State",
    "FileCheck": "Check",
    "OutcomeInfo": "Outcome",
    "PairInfo": "Pair",
    "RankedSystemInfo": "RankedSystem",
    "RankingInfo": "Ranking",
    "TaskChange": "TaskSettings",
    "Input": "Paging",
    "PagedFindings": "FindingsPage",
    "PagedLogLine": "LogPage",
    "PagedPhaseInfo": "PhasePage",
    "PagedQuestionInfo": "QuestionPage",
    "PagedSubmissionInfo": "SubmissionPage",
    "PagedSystemInfo": "SystemPage",
    "PagedTaskInfo": "TaskPage",
    "PagedTeamInfo": "TeamPage",
    "PagedTestSetInfo": "TestSetPage",
    "PagedVersionInfo": "VersionPage",
}

# The operations of these modules are published under the name of another.
_ROUTER_NAMES = {"corrections": "testsets", "outside_scores": "testsets"}


class ApiWithPublishedNames(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Name an operation after its router and function, wherever the package lies."""
        module = operation.view_func.__module__.rpartition(".")[2]
        router = _ROUTER_NAMES.get(module, module)
        return f"leaderboard_api_{router}_{operation.view_func.__name__}"

    def get_openapi_schema(self, **where: Any) -> OpenAPISchema:
        """Return the document. Building it takes a third of a second, so it is built once."""
        prefix = where.get("path_prefix") or self.get_root_path(where.get("path_params") or {})
        if prefix not in self._documents:
            self._documents[prefix] = self._build_document(prefix)
        return self._documents[prefix]

    @cached_property
    def _documents(self) -> dict[str, OpenAPISchema]:
        return {}

    def _build_document(self, prefix: str) -> OpenAPISchema:
        document = super().get_openapi_schema(path_prefix=prefix)
        schemas = document["components"]["schemas"]
        for own_name, published in _SCHEMA_NAMES.items():
            schemas[published] = schemas.pop(own_name) | {"title": published}
        _rename_references(document)
        return document


def _rename_references(node: object) -> None:
    if isinstance(node, list):
        for item in node:
            _rename_references(item)
    elif isinstance(node, dict):
        if "$ref" in node:
            place, _, name = node["$ref"].rpartition("/")
            node["$ref"] = f"{place}/{_SCHEMA_NAMES.get(name, name)}"
        _rename_references(list(node.values()))
