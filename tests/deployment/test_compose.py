"""The compose file's commands, run without Docker."""

import sys
from pathlib import Path

import pytest
import yaml

from tests.processes import listens
from tests.remote import Remote
from tests.shared import ROOT


@pytest.mark.unmigrated
def test_the_services_commands_make_a_working_site(deployed):
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert set(services["web"]["environment"]) == {"DATABASE_URL", "REDIS_URL"}

    def here(command):
        """On loopback and a free port, with this environment's programs."""
        program, *words = (
            word.replace("0.0.0.0", "127.0.0.1").replace("8000", str(deployed.port))
            for word in command
        )
        return [Path(sys.executable).with_name(program), *words]

    deployed.start(here(services["web"]["command"])).wait_for(lambda: listens(deployed.port))
    assert deployed.start(here(services["web"]["healthcheck"]["test"][1:])).popen.wait() == 0
    for name in ("fast", "slow"):
        deployed.start(
            here(services[name]["command"]), DEADHEAT_DATA_DIR=str(deployed.folder / name)
        )
    remote = Remote(deployed, "ada", metrics="bleu,ter")
    remote.submit("ada", "On both queues")
    remote.assert_each_is_ranked_once()
