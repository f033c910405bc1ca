"""The site's settings for tests: a data folder of their own, and nothing from the environment."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

for name in list(os.environ):
    ours = name.startswith("DEADHEAT_") and name != "DEADHEAT_NO_SKIPS"
    if ours or name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
        del os.environ[name]
os.environ["DEADHEAT_DATA_DIR"] = tempfile.mkdtemp(prefix="deadheat-tests-")
atexit.register(shutil.rmtree, os.environ["DEADHEAT_DATA_DIR"], ignore_errors=True)
# The threads of NumPy and PyTorch spin as they wait, and so take a core from the other tests.
os.environ["OMP_NUM_THREADS"] = "1"
# Each Python that a test starts then runs startup/sitecustomize.py.
_paths = [str(Path(__file__).parent / "startup"), os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, _paths))

from leaderboard.settings import *  # noqa: E402, F403

del os.environ["DEADHEAT_DATA_DIR"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Otherwise each new test client first scans all static files.
