"""The package as `.ci/lowest` installs it: without a compiler, and at the lowest versions.

Its name keeps it out of the usual suite, whose other tests cover the same at the pinned versions.
"""

import json
import random
import re

import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

from tests.forms import Visitor

TEST_SET = "/api/v1/tasks/demo/test-sets/en-es"


@pytest.mark.parametrize("kind", ["embedded", "deployed"])
@pytest.mark.unmigrated
def test_the_demo_works_behind_a_proxy(request, kind):
    site = request.getfixturevalue(kind)
    site.environment["DEADHEAT_PROXIES"] = "1"
    site.start_all("--demo")

    rankings = site.ranked("demo", "en-es", 8)
    assert len(rankings) == 3
    for ranking in rankings:
        scores = [system["score"] for system in ranking["systems"]]
        assert scores == sorted(scores, reverse=True) and scores[0] > scores[-1] > 0

    page = site.http.get("/tasks/demo/en-es/").text
    assert "es_AR" in page and "Spanish" in page
    linked = set(re.findall(r'(?:href|src)="(/[^"#?]*)"', page))
    for path in linked | {"/", "/api/v1/docs", "/api/v1/openapi.json", "/api/v1/tasks"}:
        assert site.http.get(path, follow_redirects=True).status_code == 200, path

    behind_proxy(site).sign_up("ada")
    behind_proxy(site).sign_in("ada")

    [token] = site.accounts("bob")
    output = site.folder / "copy.txt"
    output.write_bytes(site.http.get(f"{TEST_SET}/source").raise_for_status().content)
    site.environment["DEADHEAT_TOKEN"] = token["Authorization"].removeprefix("Bearer ")
    site.run("submit", "--url", site.url, "--task", "demo", "--test-set", "en-es", output)
    assert site.ranked("demo", "en-es", 9)

    site.idle()
    queues = site.http.get("/healthz").json()["queues"]
    assert not any(queue["failed"] for queue in queues.values())
    assert "Traceback" not in site.logs


def test_the_limits_on_signing_in_go_by_the_address_that_the_proxy_saw(embedded):
    """Older versions of django-allauth take the visitor's own claim, or trip over the space."""
    embedded.environment["DEADHEAT_PROXIES"] = "1"
    code = (
        "from allauth.account.adapter import get_adapter\n"
        "from django.test import RequestFactory\n"
        "headers = {'X-Forwarded-For': '192.0.2.1, 192.0.2.2'}\n"
        "print(get_adapter().get_client_ip(RequestFactory().get('/', headers=headers)))"
    )
    assert embedded.shell(code).strip() == "192.0.2.2"


def test_without_a_compiler_the_numbers_are_the_same_and_a_slow_run_says_why(embedded):
    draw = random.Random(1)
    output, reference = (
        [" ".join(draw.choices("abcdefgh", k=6)) for _ in range(900)] for _ in range(2)
    )
    for name, lines in (("output.txt", output), ("reference.txt", reference)):
        (embedded.folder / name).write_text("\n".join(lines))
    options = ["-m", "bleu,chrf,ter", "-j", "1", "--format", "json"]
    result = embedded.run("score", *options, "-r", "reference.txt", "output.txt")
    [system] = json.loads(result.stdout)["systems"]
    oracles = {"bleu": BLEU(), "chrf": CHRF(), "ter": TER()}
    assert system["scores"] == pytest.approx(
        {name: oracle.corpus_score(output, [reference]).score for name, oracle in oracles.items()}
    )
    assert result.stderr.count("Install a C compiler") == 1


def behind_proxy(site):
    visitor = Visitor(site.url)
    visitor.http.headers["X-Forwarded-For"] = "192.0.2.1, 192.0.2.2"
    return visitor
