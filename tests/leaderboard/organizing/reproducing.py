"""Publishing findings, and running the scripts of their download."""

import io
import json
import subprocess
import zipfile
from contextlib import chdir

from leaderboard.models import Publication
from tests.leaderboard.campaign import work
from tests.leaderboard.cli.offline.running import run_json

# A real shell reads the script, and only tells its commands, which then run in this process.
_TELL_WORDS = r"""deadheat() { printf '%s\0' "$@"; echo; }; . ./reproduce.sh"""


def publish(campaign, folder):
    """Publish through the page, and unpack the download into the folder."""
    campaign.post("olga", "/manage/mt/publish")
    work()
    download = campaign.client("olga").get(f"/findings/mt/{Publication.objects.count()}/download")
    zipfile.ZipFile(io.BytesIO(download.content)).extractall(folder)
    return folder


def reproduced(folder):
    """The rankings that the folder's script prints."""
    words = ["sh", "-c", _TELL_WORDS, "sh", "-j", "1"]
    told = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=True).stdout
    commands = [line.split("\0") for line in told.split("\0\n")[:-1]]
    with chdir(folder):
        return [ranking for command in commands for ranking in run_json(*command)["rankings"]]


def frozen(folder):
    """The folder's published rankings that have a row."""
    rankings = json.loads((folder / "ranking.json").read_text())["rankings"]
    return [one for one in rankings if one["systems"] or one.get("left_out")]


def substance(ranking):
    """All of a ranking but its wording. Systems go by their place, as files may rename them."""
    rows = ranking["systems"] + ranking.get("left_out", [])
    place = {row["id"]: at for at, row in enumerate(rows)}
    of_rows = ("score", "ci", "rank", "group", "parts", "scores", "unbeaten_in", "lacks")
    of_pairs = ("delta", "wins", "ties", "p", "significant")
    return {
        **{key: ranking[key] for key in ("metric", "higher_is_better", "signature", "method")},
        "rows": [{key: row.get(key) for key in of_rows} for row in rows],
        "pairs": [
            (place[pair["a_id"]], place[pair["b_id"]], *(pair[key] for key in of_pairs))
            for pair in ranking["pairs"]
        ],
        "tied": [[place[one] for one in run] for run in ranking["tied"]],
        "parts": [(part["metric"], part["higher_is_better"]) for part in ranking.get("parts", [])],
        "columns": [(one["slug"], one["worst_score"]) for one in ranking.get("test_sets", [])],
    }


def assert_all_reproduce(download):
    """Every script gives what is published beside it. Return the metrics, by the folder's name."""
    metrics = {}
    for script in download.rglob("reproduce.sh"):
        again, published = reproduced(script.parent), frozen(script.parent)
        assert list(map(substance, again)) == list(map(substance, published)), script
        metrics[script.parent.name] = [ranking["metric"] for ranking in published]
    return metrics
