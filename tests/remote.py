"""A campaign on a running site, set up and played through the API."""

from tests import texts

TASK = "/api/v1/tasks/mt"
SET = f"{TASK}/test-sets/en-de"


class Remote:
    def __init__(self, site, *people, metrics="bleu,chrf", files=None, **settings):
        self.site, self.http = site, site.http
        names = ("olga", *people)
        self.tokens = dict(zip(names, site.accounts(*names), strict=True))
        self.accepted = []
        self.call("olga", "POST", "/api/v1/tasks", json={"slug": "mt", "title": "MT", **settings})
        files = files or {
            "source": texts.encoded(texts.sources()),
            "references": texts.encoded(texts.reference()),
        }
        fields = {"slug": "en-de", "target_lang": "de", "metrics": metrics}
        self.call("olga", "POST", "/api/v1/tasks/mt/test-sets", data=fields, files=files)

    def call(self, by, method, path, **options):
        response = self.http.request(method, path, headers=self.tokens[by], **options)
        assert response.is_success, response.text
        return response.json()

    def send(self, by, name, content=None, url=""):
        """The response, whatever it is. `content` is lines or bytes."""
        content = content or texts.output(0.3, len(self.accepted))
        response = self.http.post(
            f"{url}{SET}/submissions",
            headers=self.tokens[by],
            data={"name": name},
            files={"file": content if isinstance(content, bytes) else texts.encoded(content)},
        )
        if response.status_code == 201:
            self.accepted.append(response.json()["id"])
        return response

    def submit(self, by, name, content=None):
        response = self.send(by, name, content)
        assert response.status_code == 201, response.text
        return response.json()["id"]

    def status(self, number):
        return self.call("olga", "GET", f"{SET}/submissions/{number}")

    def assert_each_is_ranked_once(self, but=()):
        expected = sorted(set(self.accepted) - set(but))
        self.site.ranked("mt", "en-de", len(expected))
        self.site.idle()
        for ranking in self.site.ranking("mt", "en-de"):
            assert sorted(int(system["id"]) for system in ranking["systems"]) == expected
        stored = self.call("olga", "GET", f"{SET}/submissions")["count"]
        assert stored == len(set(self.accepted))
