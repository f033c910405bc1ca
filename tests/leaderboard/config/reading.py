"""The site's settings under other environment variables, without a new process."""

import os
import runpy
from unittest import mock

from django.conf import settings

from tests.shared import ROOT


def read_settings(**variables):
    """Return the names and values that settings.py defines when these variables are set."""
    with mock.patch.dict(os.environ, DEADHEAT_DATA_DIR=str(settings.DATA_DIR), **variables):
        return runpy.run_path(str(ROOT / "leaderboard" / "settings.py"))
