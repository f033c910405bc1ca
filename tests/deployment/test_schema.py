from tests import texts
from tests.remote import Remote

CONFIGURATION = """\
[parameters]
"path.task" = "mt"
"path.test_set" = "en-de"
"path.submission" = 1
"path.team" = 1
"path.phase" = "main"

[phases.coverage]
unexpected-methods = []
"""
# Left out: that all which fits the schema is accepted. Deadlines and file contents are not in it.
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,ignored_auth"
)


def test_schemathesis_finds_no_fault(embedded):
    embedded.environment["DEADHEAT_API_CHANGES_PER_MINUTE"] = "100000"
    embedded.serve()
    remote = Remote(embedded, "ada")
    for errors in (0.1, 0.3):
        remote.submit("ada", f"System {errors}", texts.output(errors))
    remote.assert_each_is_ranked_once()
    (embedded.folder / "schemathesis.toml").write_text(CONFIGURATION)
    result = embedded.run(
        *("run", f"{embedded.url}/api/v1/openapi.json", "--checks", CHECKS, "--seed", 1),
        *("--header", f"Authorization: {remote.tokens['olga']['Authorization']}"),
        *("--phases", "coverage,fuzzing", "--max-examples", 5, "--no-color"),
        *("--generation-database", "none", "--suppress-health-check", "all"),
        program=["-c", "from schemathesis.cli import schemathesis; schemathesis()"],
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    paths = embedded.http.get("/api/v1/openapi.json").json()["paths"]
    operation_count = sum(map(len, paths.values()))
    assert f"Tested: {operation_count}" in result.stdout and "Traceback" not in embedded.logs
