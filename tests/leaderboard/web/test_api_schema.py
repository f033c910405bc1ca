"""The API's replies against what its OpenAPI schema says of them."""

import json
import re

import pytest

from leaderboard.organizing import outside_scores
from tests.leaderboard import rounds
from tests.leaderboard.campaign import file, work

SET = "/tasks/{task}/test-sets/{test_set}"


@pytest.fixture
def schema(db, client):
    return client.get("/api/v1/openapi.json").json()


def differences(value, node, schema, place=""):
    """Yield each key that the schema does not name, or that it requires and the value lacks."""
    if "$ref" in node:
        node = schema["components"]["schemas"][node["$ref"].rpartition("/")[2]]
    if "enum" in node and value not in node["enum"]:
        yield f"{place} is {value!r}"
    if isinstance(value, list) and "items" in node:
        for item in value:
            yield from differences(item, node["items"], schema, place)
    if isinstance(value, dict):
        named = node.get("properties", {})
        for key in set(node.get("required", ())) - set(value):
            yield f"{place}.{key} is missing"
        for key, item in value.items():
            if key in named:
                yield from differences(item, named[key], schema, f"{place}.{key}")
            elif not isinstance(node.get("additionalProperties"), dict):  # as in a typed mapping
                yield f"{place}.{key} is not in the schema"


def test_every_key_of_every_reply_is_in_the_schema(entered, schema):
    entered.add_test_set("other")
    for name in ("ada", "bob"):
        entered.submit(name, name, seed=len(name), test_set="other")
    ratings = [f"Aurora\t{n}\t{n % 5}" for n in range(1, 121)]
    ratings += [f"Borealis\t{n}\t{n % 3}" for n in range(1, 61)]
    olga = entered.users["olga"]
    outside_scores.upload(olga, entered.test_set, file(ratings), label="H", higher_is_better=True)
    round_ = rounds.open_round(entered, segments=6)
    rounds.rate_all(round_, lambda item: 50)
    work()
    assert entered.api("olga", "post", "/mt/findings").status_code == 202

    replies, faults = {}, []
    for template, methods in schema["paths"].items():
        responses = methods["get"]["responses"] if "get" in methods else {}
        if content := responses.get("200", {}).get("content", {}).get("application/json"):
            path = template.format(
                task="mt",
                test_set="en-de",
                submission=entered.first.pk,
                system=entered.first.system_id,
                round=round_.pk,
            )
            reply = entered.client("olga").get(path, headers=entered.token("olga"))
            assert reply.status_code == 200, path
            replies[template.removeprefix("/api/v1")] = reply.json()
            faults += differences(reply.json(), content["schema"], schema, path)
    assert faults == []
    by_ratings = replies[f"{SET}/ranking"]["rankings"][-1]
    assert by_ratings["systems"][0].keys() >= {"primary", "segments"}
    assert by_ratings["pairs"][0].keys() >= {"disagrees", "segments"}
    assert replies["/tasks/{task}/ranking"]["rankings"]
    assert replies[SET + "/rounds/{round}"]["rater_details"][0]["items"]


def test_the_docs_page_lists_the_values_of_every_choice(db, client):
    objects = dict(client.get("/api/v1/docs").context["objects"])
    choices = {field.name: field.choices for field in objects["TaskInfo"] if field.choices}
    assert choices == {
        "visibility": ["public", "invitation", "draft"],
        "anonymity": ["none", "optional", "all"],
        "board": ["whole", "part", "none"],
        "phase": ["upcoming", "open", "closed", "results"],
    }
    page = client.get("/api/v1/docs").text
    assert "One of: whole, part, none." in page and "<td>any</td>" not in page


def test_operations_keep_the_ids_that_generated_clients_were_built_on(schema):
    operation = schema["paths"]["/api/v1/tasks"]["get"]
    assert operation["operationId"] == "leaderboard_api_tasks_list_tasks"


def test_schemas_keep_the_names_that_generated_clients_were_built_on(schema):
    names = schema["components"]["schemas"].keys()
    assert names >= {"Ranking", "RankedSystem", "Pair", "Check", "State", "TaskPage", "Paging"}
    assert set(re.findall(r"#/components/schemas/(\w+)", json.dumps(schema))) <= names


@pytest.mark.parametrize("slug", [" mt2", "mt2 ", "mt2\n", "m\0t", ""])
def test_an_address_is_taken_as_it_is_sent(campaign, slug):
    reply = campaign.api("olga", "post", "", {"slug": slug, "title": "Another"})
    assert reply.status_code == 422 and reply.json()["detail"].startswith("slug: ")


@pytest.mark.parametrize("field", ["title", "description", "terms", "tracks", "board", "time_zone"])
def test_null_is_refused_where_a_setting_cannot_be_null(campaign, field):
    reply = campaign.api("olga", "patch", "/mt", {field: None})
    assert reply.status_code == 422 and reply.json()["detail"].startswith(f"{field}: ")


@pytest.mark.parametrize("query", [{"limit": 101}, {"offset": -1}, {"offset": 10**19}])
def test_a_page_out_of_range_is_refused(campaign, query):
    assert campaign.api(None, "get", "", **query).status_code == 422
