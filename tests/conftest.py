import gc
import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from django.db import connection
from filelock import FileLock
from hypothesis import settings

from scoring.kernels import is_compiled
from scoring.kernels.ter import count_edits
from tests.processes import MANAGE, PostgreSQL, Redis, Site
from tests.shared import DATA, ROOT
from tests.startup.sitecustomize import reserve_stack

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
reserve_stack(pytest.Function.setup)
reserve_stack(pytest.Function.runtest)


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("needs the real data in ../shared")
    return DATA


@pytest.fixture
def compiled_kernels():
    if not is_compiled(count_edits):
        pytest.skip("needs a C compiler when the package is installed")


@pytest.fixture(params=["compiled", "plain"])
def kernels(request, monkeypatch):
    """Run the test with the compiled kernels, and again as if this process had none."""
    if request.param == "compiled":
        request.getfixturevalue("compiled_kernels")
    else:
        monkeypatch.setattr("scoring.kernels._compiled_module", lambda kernel: None)
    return request.param


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server")
    server = Redis(tmp_path)
    yield server
    server.stop()


@pytest.fixture(scope="session")
def postgresql():
    if not PostgreSQL.programs():
        pytest.skip("needs PostgreSQL")
    server = PostgreSQL()
    yield server
    server.remove()


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    """The file of a database with tables and no data. A copy saves a test seconds."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent  # The first worker to need the file makes it for all.
    file = folder / "deadheat.sqlite3"
    with FileLock(folder / "migrating.lock"):
        if not file.exists():
            with Site(tmp_path_factory.mktemp("migrated")) as site:
                site.run("migrate", "--skip-checks", program=MANAGE)
            (site.data / file.name).rename(file)
    return file


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker, migrated_sqlite):
    """In place of pytest-django's own, which would run the migrations again in each worker."""
    connection.settings_dict["NAME"] = "file:tests?mode=memory&cache=shared"
    connection.settings_dict["OPTIONS"]["cached_statements"] = 2000  # A test has more than 128.
    with django_db_blocker.unblock(), closing(sqlite3.connect(migrated_sqlite)) as migrated:
        connection.ensure_connection()
        migrated.backup(connection.connection)


@pytest.fixture(scope="session")
def migrated_postgresql(tmp_path_factory, postgresql):
    """The address of a database with tables and no data, to be copied."""
    url = postgresql.new_database()
    with Site(tmp_path_factory.mktemp("migrated"), DATABASE_URL=url) as site:
        site.run("migrate", "--skip-checks", program=MANAGE)
    return url


@pytest.fixture
def embedded(request, tmp_path):
    """A site on SQLite whose server runs its own workers. It is not started yet."""
    with Site(tmp_path / "embedded") as site:
        if not request.node.get_closest_marker("unmigrated"):
            site.copy_database(request.getfixturevalue("migrated_sqlite"))
        yield site


@pytest.fixture
def deployed(request, tmp_path, redis, postgresql):
    """A site on PostgreSQL and Redis. It is not started yet."""
    if request.node.get_closest_marker("unmigrated"):
        database = postgresql.new_database()
    else:
        database = postgresql.new_database(copy_of=request.getfixturevalue("migrated_postgresql"))
    with Site(tmp_path / "deployed", DATABASE_URL=database, REDIS_URL=redis.url) as site:
        yield site


@pytest.fixture(params=["embedded", "deployed"])
def either(request):
    """Each kind of site, with its server and a worker running."""
    site = request.getfixturevalue(request.param)
    site.start_all()
    return site


# The quick set leaves out a test that uses one of these fixtures, or lies in one of these places.
SLOW_FIXTURES = {"data", "embedded", "deployed", "either", "redis", "postgresql", "world"}
SLOW_PLACES = (
    "tests/browser/",
    "tests/deployment/",
    "tests/faults/",
    "tests/leaderboard/accounts/",
    "tests/leaderboard/cli/offline/test_decode.py",
    "tests/leaderboard/cli/offline/test_decode_models.py",
    "tests/leaderboard/cli/test_scorer.py",
    "tests/leaderboard/config/",
    "tests/leaderboard/evaluation/test_overall.py",
    "tests/leaderboard/organizing/test_corpora.py",
    "tests/leaderboard/organizing/test_corrections.py",
    "tests/leaderboard/organizing/test_findings.py",
    "tests/leaderboard/organizing/test_storage_faults.py",
    "tests/leaderboard/web/test_analysis.py",
    "tests/leaderboard/worker/",
    "tests/scoring/decoding/test_seq2seq.py",
    "tests/scoring/formats/test_fuzzing.py",
    "tests/scoring/formats/test_limits.py",
    "tests/scoring/inference/test_means.py",
    "tests/scoring/inference/test_ratings.py",
    "tests/scoring/metrics/test_compute.py",
    "tests/scoring/metrics/test_extras.py",
    "tests/scoring/metrics/test_generated_text.py",
    "tests/scoring/metrics/test_plugins.py",
    "tests/scoring/metrics/test_real_data.py",
    "tests/scoring/test_bertscore.py",
)


def pytest_ignore_collect(collection_path, config):
    """Spare the quick set even the imports of the slow tests, which take seconds."""
    if config.option.markexpr == "quick":
        return collection_path.relative_to(ROOT).as_posix().startswith(SLOW_PLACES) or None
    return None


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of the tests' ids.

    A gzip or zip file holds the time at which it was made, and pytest-xdist refuses to run
    unless all its workers collect the same ids.
    """
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.isdisjoint(item.fixturenames) and not item.nodeid.startswith(SLOW_PLACES):
            item.add_marker(pytest.mark.quick)


def pytest_collection_finish():
    """Spare each later garbage collection the walk through all that the tests have imported."""
    gc.freeze()


def _fail_if_skipped(report):
    if report.skipped and os.environ.get("DEADHEAT_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped, but DEADHEAT_NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))
