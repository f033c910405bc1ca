import pytest

from tests.processes import MANAGE, Site


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("DEADHEAT_DEBUG", "maybe", "use one of"),
        ("DATABASE_URL", "mysql://user:hunter2@localhost/x", "Example: postgres://"),
        (
            "DATABASE_URL",
            "postgres://user:hunter2@/x?host=/no/such/folder",
            "Cannot use the database",
        ),
        ("REDIS_URL", "localhost:6379", "Example: redis://"),
        ("DEADHEAT_URL", "board.example.org", "Example: https://"),
        ("DEADHEAT_MAX_UPLOAD_BYTES", "lots", "such as 500MB"),
        ("DEADHEAT_SECRET_KEY", "hunter2", "openssl rand"),
        ("EMAIL_URL", "smtp://localhost", "needs DEADHEAT_URL"),
    ],
)
def test_a_bad_setting_stops_the_start_with_a_hint(tmp_path, name, value, hint):
    with Site(tmp_path, **{name: value}) as site:
        result = site.run("serve", "--port", site.port, check=False, timeout=60)
    assert result.returncode == 1 and name in result.stderr and hint in result.stderr
    assert "Traceback" not in result.stderr and "hunter2" not in result.stderr


def test_the_deployment_check_is_clean_behind_a_tls_proxy(embedded):
    embedded.environment["DEADHEAT_URL"] = "https://board.example.org"
    result = embedded.run("check", "--deploy", "--fail-level", "DEBUG", program=MANAGE)
    assert "no issues (0 silenced)" in result.stdout
    embedded.serve()
    proxied = {"Host": "board.example.org", "X-Forwarded-Proto": "https"}
    assert "max-age" in embedded.http.get("/", headers=proxied).headers["Strict-Transport-Security"]
    assert embedded.http.get("/", headers={"Host": "board.example.org"}).status_code == 301
    assert embedded.http.get("/healthz").status_code == 200
    assert "DEADHEAT_URL" in embedded.http.get("/", headers=proxied | {"Host": "other"}).text


def test_the_migrations_match_the_models(tmp_path):
    with Site(tmp_path) as site:
        assert "No changes" in site.run("makemigrations", "--check", program=MANAGE).stdout
