"""The cast of the tests: olga organizes, ada and abe are a team, bob is another, eve has none."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from leaderboard.accounts import tokens
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs.lease import Lease
from leaderboard.models import Job, Phase, Submission, Task, TestSet, User
from leaderboard.organizing import phases, tasks, testsets
from leaderboard.participating import teams
from leaderboard.rules.access import Role
from leaderboard.worker import runner
from scoring import formats
from tests import texts


def upload(lines, name="output.txt"):
    return SimpleUploadedFile(name, lines if isinstance(lines, bytes) else texts.encoded(lines))


def file(lines, name="file.txt"):
    return formats.File.from_bytes(name, texts.encoded(lines))


def hours(count):
    return timezone.now() + timedelta(hours=count)


def work(*kinds):
    """Run the waiting jobs here, as a worker would. The tests in faults/ use real ones."""
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("requested_at", "pk")
    while job := (waiting.filter(kind__in=kinds) if kinds else waiting).first():
        runner.perform(Lease.claim(job.pk))


def errors(response):
    return " ".join(text for found in response.context["form"].errors.values() for text in found)


def said(response):
    """The messages that the page after a redirect shows."""
    return " ".join(map(str, response.context["messages"]))


class Campaign:
    def __init__(self):
        self.users = {
            name: User.objects.create(
                username=name, email=f"{name}@example.org", is_organizer=name == "olga"
            )
            for name in ("olga", "ada", "abe", "bob", "eve")
        }
        self.task = tasks.create(self.users["olga"], Task(slug="mt", title="A shared task"))
        self.alpha = teams.register(self.role("ada"), "Alpha Lab")
        teams.join(self.role("abe"), self.alpha)
        self.beta = teams.register(self.role("bob"), "Beta Works")
        self.add_test_set("en-de")
        self._clients, self._tokens = {}, {}

    @property
    def test_set(self):
        return TestSet.objects.get(task=self.task, slug="en-de")

    @property
    def phase(self):
        """The phase that the task began with."""
        return self.task.phases.get(slug="main")

    def add_phase(self, slug, **settings):
        phase = Phase(task=self.task, slug=slug, title=slug.capitalize(), **settings)
        return phases.add(self.users["olga"], phase)

    def set_phase(self, slug, **values):
        phases.change(self.users["olga"], self.task.phases.get(slug=slug), values)
        work()

    def add_test_set(
        self,
        slug,
        metrics=("bleu", "chrf"),
        references=None,
        sources=None,
        phase="main",
        documents=True,
    ):
        references = [texts.reference()] if references is None else references
        text = formats.read_test_set(
            file(sources or texts.sources()),
            list(map(file, references)),
            file(texts.documents()) if documents else None,
        )
        test_set = TestSet(task=self.task, slug=slug, title=slug, target_lang="de")
        test_set.phase = self.task.phases.get(slug=phase)
        return testsets.create(self.users["olga"], test_set, text, MetricChoice(list(metrics)))

    def role(self, name):
        return Role(self.users[name], Task.objects.get(pk=self.task.pk))

    def set(self, **values):
        self.task = tasks.change(self.users["olga"], self.task, values)
        work()

    def client(self, name=None):
        if name not in self._clients:
            self._clients[name] = Client()
            if name:
                self._clients[name].force_login(self.users[name])
        return self._clients[name]

    def token(self, name):
        if name and name not in self._tokens:
            self._tokens[name] = tokens.issue(self.users[name], "test")
        return {"Authorization": f"Bearer {self._tokens[name]}"} if name else {}

    def page(self, path, by=None, **query):
        response = self.client(by).get(path, query)
        assert response.status_code == 200
        return response.content.decode()

    def post(self, by, path, /, **data):
        return self.client(by).post(path, data, follow=True)

    def api(self, by, method, path, body=None, /, **form):
        call, path = getattr(Client(), method), f"/api/v1/tasks{path}"
        if body is not None:
            return call(path, body, content_type="application/json", headers=self.token(by))
        return call(path, form, headers=self.token(by))

    def send(self, by, lines, name="system", test_set="en-de", **fields):
        path = f"/tasks/mt/{test_set}/submit/"
        return self.client(by).post(path, {"file": upload(lines), "name": name, **fields})

    def submit(self, by, name, errors=0.2, seed=0, **fields):
        """An accepted submission, not yet scored."""
        response = self.send(by, texts.output(errors, seed), name, **fields)
        assert response.status_code == 302, response.context["form"].errors
        return Submission.objects.get(pk=response.url.split("/")[-2])

    def rankings(self, by=None, test_set="en-de", **query):
        work()
        response = self.api(by, "get", f"/mt/test-sets/{test_set}/ranking", **query)
        assert response.status_code == 200, response.content
        return response.json()["rankings"]

    def names(self, by=None, **query):
        return [system["name"] for system in self.rankings(by, **query)[0]["systems"]]
