"""The API's page for people, made from its OpenAPI schema."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from leaderboard.web.api.base import Json
from leaderboard.web.api.root import api


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    schema = api.get_openapi_schema()
    named = schema["components"]["schemas"]
    groups: dict[str, list[Json]] = defaultdict(list)
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            entry = _operation(operation, named) | {"method": method.upper(), "path": path}
            groups[operation["tags"][0]].append(entry)
    objects = [(name, _fields(one, named)) for name, one in sorted(named.items())]
    context = {"schema": schema, "groups": dict(groups), "objects": [o for o in objects if o[1]]}
    return render(request, "api.html", context)


def _operation(operation: Json, named: Json) -> Json:
    query = {one["name"]: one["schema"] for one in operation["parameters"] if one["in"] == "query"}
    tables = [("Query parameter", _fields({"properties": query}, named))]
    for kind, body in operation.get("requestBody", {}).get("content", {}).items():
        tables.append((f"Field of the body ({kind})", _fields(body["schema"], named)))
    status, answer = min(operation["responses"].items())
    content = answer["content"].get("application/json")
    return {
        "summary": operation["summary"].capitalize(),
        "description": operation.get("description", ""),
        "tables": tables,
        "answer": f"{status} with {_type(content['schema'], named) if content else 'a file'}",
    }


def _fields(schema: Json, named: Json) -> list[dict[str, Any]]:
    schema = named[_name(schema)] if "$ref" in schema else schema
    return [
        {
            "name": name,
            "type": _type(field, named),
            "required": name in schema.get("required", ()),
            "description": field.get("description", ""),
        }
        for name, field in schema.get("properties", {}).items()
    ]


def _name(schema: Json) -> str:
    return str(schema["$ref"]).rpartition("/")[2]


def _type(schema: Json, named: Json) -> str:
    if "$ref" in schema:
        return " or ".join(named[_name(schema)].get("enum", [_name(schema)]))
    if "anyOf" in schema:
        return " or ".join(_type(one, named) for one in schema["anyOf"])
    if schema.get("type") == "array":
        return f"list of {_type(schema['items'], named)}"
    kind = str(schema.get("format", schema.get("type", "any")))
    return "file" if kind == "binary" else kind
