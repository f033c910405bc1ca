"""Sending a running site's forms without a browser."""

import httpx

PASSWORD = "a long passphrase"


class Visitor:
    def __init__(self, url):
        self.http = httpx.Client(base_url=url, follow_redirects=True, timeout=60, trust_env=False)

    def post(self, path, files=None, **fields):
        if "csrftoken" not in self.http.cookies:
            self.http.get("/accounts/login/")
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"]}
        return self.http.post(path, data=fields, files=files, headers=headers)

    def sign_up(self, name):
        fields = {"password1": PASSWORD, "password2": PASSWORD, "email": f"{name}@example.org"}
        assert "Sign out" in self.post("/accounts/signup/", username=name, **fields).text
        return self

    def sign_in(self, name):
        assert "Sign out" in self.post("/accounts/login/", login=name, password=PASSWORD).text
        return self
