"""No part of a setting is dropped in silence: it is either used or refused."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.http.request import validate_host

from tests.leaderboard.config.reading import read_settings

SITE = {"DEADHEAT_URL": "https://board.example.org"}


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("DEADHEAT_URL", "https://example.org/board", "a path"),
        ("DEADHEAT_URL", "https://example.org/board/", "a path"),
        ("DEADHEAT_URL", "https://example.org/?task=mt", "a query"),
        ("DEADHEAT_URL", "https://example.org/#top", "a fragment"),
        ("DEADHEAT_URL", "https://ada:hunter2@example.org", "a login"),
        ("DEADHEAT_STORAGE_URL", "s3://key:hunter2@bucket/folder", "a login"),
        ("DEADHEAT_STORAGE_URL", "s3://localhost:9000/bucket", "a port"),
        ("DEADHEAT_STORAGE_URL", "s3://bucket/folder?region=eu", "a query"),
        ("DATABASE_URL", "postgres://ada:12#hunter2@localhost/board", "%23"),
        ("DATABASE_URL", "sqlite://board.sqlite3", "a host"),
        ("DATABASE_URL", "sqlite:///board.sqlite3?timeout=5", "a query"),
        ("DATABASE_URL", "sqlite:board.sqlite3", "names no file"),
        ("DATABASE_URL", "sqlite://", "names no file"),
        ("DATABASE_URL", "sqlite:///:memory:", "names no file"),
        ("EMAIL_URL", "smtp://ada:hunter2@localhost?tls=true", "an option"),
        ("EMAIL_URL", "smtp://ada:12/hunter2@localhost", "%2F"),
        ("EMAIL_URL", "smtp://ada:x#hunter2@localhost", "%23"),
        ("EMAIL_URL", "smtp://ada@localhost", "both a user and a password"),
        ("EMAIL_URL", "smtp://:hunter2@localhost", "both a user and a password"),
        ("EMAIL_URL", "smtp://localhost?email_use_tls=perhaps", "true or false"),
        ("EMAIL_URL", "smtp+tls://localhost?email_use_ssl=1", "both kinds of TLS"),
        ("DEADHEAT_EMAIL_FROM", "Board, The <board@example.org>", "one address"),
        ("REDIS_URL", "redis://localhost/board", "number of a database"),
        ("REDIS_URL", "redis://localhost?db=1", "an option"),
        ("REDIS_URL", "redis://:12?hunter2@localhost", "%3F"),
        ("REDIS_URL", "rediss://localhost?ssl_ca_cert=ca.pem", "ssl_ca_certs"),
        ("REDIS_URL", "rediss://localhost?ssl_ca_certs=/no/such.pem", "/no/such.pem"),
        ("REDIS_URL", "rediss://localhost?ssl_cert_reqs=perhaps", "required"),
        ("CELERY_BROKER_URL", "redis://:hunter2@localhost", "REDIS_URL"),
    ],
)
def test_a_part_that_would_be_dropped_is_refused(name, value, hint):
    with pytest.raises(ImproperlyConfigured) as refusal:
        read_settings(**SITE | {name: value})
    message = str(refusal.value)
    assert name in message and hint in message and "hunter2" not in message


def test_celerys_own_variable_may_repeat_the_address_of_redis():
    url = "redis://localhost:6379/0"
    assert read_settings(REDIS_URL=url, CELERY_BROKER_URL=url)["CELERY_BROKER_URL"] == url


def test_the_sites_address_may_end_in_a_slash():
    found = read_settings(DEADHEAT_URL="https://example.org:8443/")
    assert found["SITE_URL"] == "https://example.org:8443"


def test_the_site_answers_to_an_ipv6_address():
    found = read_settings(DEADHEAT_URL="http://[2001:db8::1]:8000")
    assert validate_host("[2001:db8::1]", found["ALLOWED_HOSTS"])


def test_the_options_of_postgresql_are_used():
    url = "postgres://ada@localhost/board?conn_max_age=0&sslmode=verify-full"
    database = read_settings(DATABASE_URL=url)["DATABASES"]["default"]
    assert database["CONN_MAX_AGE"] == 0 and database["OPTIONS"]["sslmode"] == "verify-full"


def test_sqlite_may_be_in_a_file_of_ones_choice():
    database = read_settings(DATABASE_URL="sqlite:////srv/board.sqlite3")["DATABASES"]["default"]
    assert database["NAME"] == "/srv/board.sqlite3"


@pytest.mark.parametrize(
    ("url", "port", "setting"),
    [
        ("smtp://localhost", 25, None),
        ("smtp+tls://localhost", 25, "EMAIL_USE_TLS"),
        ("smtp+ssl://localhost", 465, "EMAIL_USE_SSL"),
        ("smtps://localhost", 465, "EMAIL_USE_SSL"),
        ("smtps://localhost:465", 465, "EMAIL_USE_SSL"),
        ("smtps://localhost:587", 587, "EMAIL_USE_TLS"),
        ("smtps://localhost:25/", 25, "EMAIL_USE_TLS"),
        ("smtp://localhost:587?EMAIL_USE_TLS=True", 587, "EMAIL_USE_TLS"),
        ("smtps://localhost:465?email_use_tls=0&email_use_ssl=1", 465, "EMAIL_USE_SSL"),
    ],
)
def test_the_scheme_and_the_port_choose_the_kind_of_tls(url, port, setting):
    found = read_settings(EMAIL_URL=url, **SITE)
    turned_on = [name for name in ("EMAIL_USE_TLS", "EMAIL_USE_SSL") if found.get(name)]
    assert found.get("EMAIL_PORT", 25) == port
    assert turned_on == ([setting] if setting else [])
