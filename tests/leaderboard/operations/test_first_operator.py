from django.test import Client

from leaderboard.operations import first_operator

PASSWORD = "a long passphrase"


def sign_up(client, name, path="/accounts/signup/"):
    fields = {"username": name, "email": f"{name}@example.org"}
    return client.post(path, fields | {"password1": PASSWORD, "password2": PASSWORD})


def test_the_first_organizer_comes_by_a_link_that_works_once(db, client):
    link = f"/setup/{first_operator.token()}/"
    assert link in first_operator.start_notes("http://localhost")[0]
    assert sign_up(client, "first", client.get(link).url).url == link
    assert client.get("/new-task/").status_code == 403
    for _ in range(2):  # This is a double click.
        assert client.post(link, {"csrfmiddlewaretoken": "same"}).url == "/"
    assert client.get("/new-task/").status_code == 200
    assert Client().get(link).status_code == 404 and first_operator.start_notes("") == []
