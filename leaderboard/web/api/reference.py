"""The API's page for people, made from its OpenAPI schema."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from leaderboard.web.api.root import api

# Any object within the OpenAPI document.
Node = Mapping[str, Any]


@dataclass(frozen=True)
class FieldRow:
    name: str
    type: str
    required: bool
    description: str
    choices: list[str]


@dataclass(frozen=True)
class OperationEntry:
    method: str
    path: str
    summary: str
    description: str
    tables: list[tuple[str, list[FieldRow]]]  # each under its heading
    answer: str


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    schema = api.get_openapi_schema()
    components = schema["components"]["schemas"]
    groups: dict[str, list[OperationEntry]] = defaultdict(list)
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            groups[operation["tags"][0]].append(_entry(method, path, operation, components))
    objects = [
        (name, _fields(component, components))
        for name, component in sorted(components.items())
        if component.get("properties")
    ]
    return render(
        request, "api.html", {"schema": schema, "groups": dict(groups), "objects": objects}
    )


def _entry(method: str, path: str, operation: Node, components: Node) -> OperationEntry:
    query = {one["name"]: one["schema"] for one in operation["parameters"] if one["in"] == "query"}
    tables = [("Query parameter", _fields({"properties": query}, components))]
    for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
        tables.append((f"Field of the body ({media_type})", _fields(body["schema"], components)))
    success_status = min(operation["responses"])
    reply = _reply_in_words(operation["responses"][success_status], components)
    return OperationEntry(
        method=method.upper(),
        path=path,
        summary=operation["summary"].capitalize(),
        description=operation.get("description", ""),
        tables=tables,
        answer=f"{success_status} with {reply}",
    )


def _reply_in_words(response: Node, components: Node) -> str:
    if "content" not in response:
        return "no body"
    as_json = response["content"].get("application/json")
    return _type_in_words(as_json["schema"], components) if as_json else "a file"


def _fields(schema: Node, components: Node) -> list[FieldRow]:
    schema = _resolved(schema, components)
    return [
        FieldRow(
            name=name,
            type=_type_in_words(field, components),
            required=name in schema.get("required", ()),
            description=field.get("description", ""),
            choices=_choices(field, components),
        )
        for name, field in schema.get("properties", {}).items()
    ]


def _resolved(schema: Node, components: Node) -> Node:
    return components[_referenced_name(schema)] if "$ref" in schema else schema


def _choices(field: Node, components: Node) -> list[str]:
    """Return the values of a field that is an enumeration, and none for any other field."""
    alternatives = field.get("anyOf") or field.get("allOf") or [field]
    return [value for one in alternatives for value in _resolved(one, components).get("enum", ())]


def _referenced_name(schema: Node) -> str:
    return str(schema["$ref"]).rpartition("/")[2]


def _type_in_words(schema: Node, components: Node) -> str:
    """Return the name of an object, or of a plain type."""
    if "$ref" in schema:
        name = _referenced_name(schema)
        return _type_in_words(components[name], components) if "enum" in components[name] else name
    if alternatives := schema.get("anyOf") or schema.get("allOf"):
        return " or ".join(_type_in_words(one, components) for one in alternatives)
    if schema["type"] == "array":
        return f"list of {_type_in_words(schema['items'], components)}"
    kind = str(schema.get("format", schema["type"]))
    return "file" if kind == "binary" else kind
