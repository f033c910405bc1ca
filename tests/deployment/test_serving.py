"""The ways to start a site, and the commands that talk to one."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass, field

import pytest
from aiosmtpd.controller import Controller

from scoring.kernels import fastest
from scoring.kernels.ter import count_edits
from tests import texts
from tests.forms import Visitor
from tests.processes import free_port, listens, until
from tests.remote import Remote
from tests.shared import ROOT


@pytest.mark.unmigrated
def test_the_demo_is_ranked_and_its_sample_can_be_submitted(embedded):
    server = embedded.serve("--demo")
    bleu = embedded.ranked("demo", "en-es", 8)[0]
    assert bleu["systems"][0]["name"].startswith("es_") and bleu["systems"][-1]["group"] > 2
    assert "WARNING" not in server.output and "/setup/" in server.output
    sample = {"file": embedded.http.get("/tasks/demo/en-es/sample").content}
    Visitor(embedded.url).sign_up("ada").post("/tasks/demo/en-es/submit/", sample, name="Mine")
    assert "Mine" in str(embedded.ranked("demo", "en-es", 9))
    assert (embedded.data / "secret-key").stat().st_mode & 0o077 == 0


def test_a_command_leaves_all_its_changes_in_the_database_file(embedded):
    embedded.accounts("ada")
    embedded.run("organizer", "ada")
    assert [path.name for path in embedded.data.glob("*.sqlite3*")] == ["deadheat.sqlite3"]


def test_a_second_server_is_told_why_it_cannot_start(embedded, tmp_path):
    embedded.serve()
    assert "Another server" in embedded.run("serve", "--port", 0, check=False).stderr
    elsewhere = ["--port", embedded.port, "--data-dir", tmp_path / "other"]
    assert (
        "Choose another --host or --port" in embedded.run("serve", *elsewhere, check=False).stderr
    )


def test_runserver_scores_too(embedded):
    manage = ROOT / "manage.py"
    server = embedded.start([sys.executable, manage, "runserver", "--noreload", embedded.port])
    server.wait_for(lambda: "/setup/" in server.output)
    remote = Remote(embedded, "ada")
    remote.submit("ada", "Aurora")
    remote.assert_each_is_ranked_once()


def test_wmt24_goes_through_import_the_worker_and_the_page(embedded, data):
    folder = data / "wmt24" / "en-de"
    common = ["import", "--task", "wmt24", "--lang", "de", "--source", folder / "source.txt"]
    common += ["-r", folder / "refA.txt", "-m", "bleu", *sorted((folder / "systems").iterdir())]
    assert "No worker is running" in embedded.run(*common, "--test-set", "segments").stderr
    embedded.serve()
    embedded.run(*common, "--test-set", "documents", "--docs", folder / "documents.tsv")
    assert "26 were there already" in embedded.run(*common, "--test-set", "segments").stdout

    known = {"TranssionMT": 34.66, "ONLINE-B": 34.63, "ONLINE-W": 33.43, "GPT-4": 33.15}
    known |= {"Claude-3.5": 33.12, "TSU-HITs": 12.17}
    for unit, differing, margin in (("documents", 289, 1.6), ("segments", 296, 1.1)):
        [ranking] = embedded.ranked("wmt24", unit, 26)
        systems = {system["name"]: system for system in ranking["systems"]}
        assert {name: round(systems[name]["score"], 2) for name in known} == known
        assert sum(pair["significant"] for pair in ranking["pairs"]) == pytest.approx(
            differing, abs=4
        )
        low, high = systems["TranssionMT"]["ci"]
        assert (high - low) / 2 == pytest.approx(margin, abs=0.15)
        assert ranking["pairs"][-1]["p"] == 1 and ranking["pairs"][-1]["b"] == "CycleL2"
        page = embedded.http.get(f"/tasks/wmt24/{unit}/").text
        assert all(name in page for name in systems) and "34.66" in page
    assert systems["ONLINE-B"]["rank"] == [1, 2] and systems["CycleL"]["group"] in (10, 11, 12)


@pytest.mark.unmigrated
def test_a_refused_import_stores_nothing(embedded):
    for name, lines in (("src", texts.sources()), ("ref", texts.reference()), ("short", ["x"])):
        (embedded.folder / name).write_bytes(texts.encoded(lines))
    common = ["import", "--task", "t", "--lang", "de", "--source", "src", "-r", "ref"]
    assert "short" in embedded.run(*common, "--test-set", "s", "ref", "short", check=False).stderr
    assert "slug" in embedded.run(*common, "--test-set", "a b", "ref", check=False).stderr
    common += ["--test-set", "s", "ref"]
    assert "Use a code" in embedded.run(*common, "--lang", "not a language!", check=False).stderr
    assert "seed: Use a whole number" in embedded.run(*common, "--seed", 10**20, check=False).stderr
    assert "no model for bertscore" in embedded.run(*common, "-m", "bertscore", check=False).stderr
    assert embedded.shell("print(Task.objects.count())") == "0\n"


def test_submit_sends_a_file_and_waits_for_its_result(embedded):
    embedded.serve()
    remote = Remote(embedded, "ada", quota_total=1)
    (embedded.folder / "big.txt").write_bytes(texts.encoded(texts.reference()))
    token = remote.tokens["ada"]["Authorization"].split()[1]

    def submit(*options, url=embedded.url, token=token):
        target = ["--url", url, "--token", token, "--task", "mt", "--test-set", "en-de"]
        return embedded.run("submit", *target, *options, "big.txt", check=False)

    assert submit("--check").stdout == "The file fits: 120 segments.\n"
    assert "big: ranked\n  bleu 100.00 (100.00 to 100.00), rank 1 of 1" in submit().stdout
    assert json.loads(submit("--format", "json").stdout)["primary"]
    for result, cause in (
        (submit("--name", "other"), "quota of 1"),
        (submit(token="dh_wrong"), "not revoked"),
        (submit(url=embedded.url + "/static"), "not as a deadheat site does"),
    ):
        assert result.returncode == 1 and cause in result.stderr
    embedded.server.kill()
    assert "No answer from" in submit().stderr


@dataclass
class Inbox:
    messages: list = field(default_factory=list)

    async def handle_DATA(self, server, session, envelope):
        self.messages.append((envelope.rcpt_tos, envelope.content.decode()))
        return "250 OK"


def test_a_result_arrives_by_email(embedded):
    inbox, port = Inbox(), free_port()
    server = Controller(inbox, hostname="127.0.0.1", port=port)
    server.start()
    try:
        embedded.environment |= {
            "EMAIL_URL": f"smtp://127.0.0.1:{port}",
            "DEADHEAT_URL": embedded.url,
        }
        embedded.serve()
        Remote(embedded)
        file = {"file": texts.encoded(texts.reference())}
        visitor = Visitor(embedded.url).sign_up("ada")
        visitor.post("/tasks/mt/en-de/submit/", file, name="Mine", mail_result="on")
        [to] = until(lambda: [to for to, text in inbox.messages if "BLEU 100.00" in text])
    finally:
        server.stop()
    assert to == ["ada@example.org"]


def test_sign_in_attempts_are_counted_across_web_processes(deployed):
    deployed.serve()
    deployed.serve(port=(port := free_port()))
    Visitor(deployed.url).sign_up("ada")
    visitors = [Visitor(deployed.url), Visitor(f"http://127.0.0.1:{port}")]
    pages = [
        visitors[attempt % 2].post("/accounts/login/", login="ada", password="wrong").text
        for attempt in range(6)
    ]
    assert ["Too many failed" in page for page in pages] == [False] * 5 + [True]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("way", ["wheel", "git"])
@pytest.mark.unmigrated
def test_it_runs_installed_outside_the_checkout(embedded, tmp_path, monkeypatch, way):
    monkeypatch.setenv("CFLAGS", "-O0")  # That compiles the kernels in a third of the time.
    source, target = tmp_path / "source", tmp_path / "installed"
    not_in_git = shutil.ignore_patterns("__pycache__", "*.so")
    for name in ("leaderboard", "scoring", "templates", "static"):
        shutil.copytree(ROOT / name, source / name, ignore=not_in_git)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)

    def run(*command):
        subprocess.run(command, cwd=source, check=True, capture_output=True)

    if way == "git":
        run("git", "init")
        run("git", "add", ".")
        run(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.org",
            "commit",
            "-m",
            "All",
        )
        package = f"git+{source.as_uri()}"
    else:
        run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path)
        [package] = tmp_path.glob("*.whl")
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--target", target]
    run(sys.executable, "-m", "pip", "install", *offline, package)
    shutil.rmtree(source)
    # With -S, no .pth file leads back to the checkout.
    command = [sys.executable, "-S", target / "bin" / "deadheat", "serve", "--demo", "--port"]
    path = f"{target}:{sysconfig.get_path('purelib')}"
    embedded.start([*command, embedded.port], PYTHONPATH=path).wait_for(
        lambda: listens(embedded.port)
    )
    assert embedded.ranked("demo", "en-es", 8)
    assets = re.findall(r'"(/static/[^"]+)"', embedded.http.get("/tasks/demo/en-es/").text)
    assert {embedded.http.get(asset).status_code for asset in assets} == {200}

    ask = "from scoring.kernels import fastest, ter; print(fastest(ter.count_edits).__module__)"
    answer = subprocess.check_output(
        [sys.executable, "-S", "-c", ask], cwd=target, env={"PYTHONPATH": path}, text=True
    )
    assert answer.strip() == fastest(count_edits).__module__, "compiled wherever the checkout is"
