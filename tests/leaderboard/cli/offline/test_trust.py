"""`deadheat rank` judges its metrics by any human ratings among them."""

import json

from tests.leaderboard.cli.offline.running import run, write


def test_it_says_on_standard_error_which_metric_agrees_with_people(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def rows(means, ending=""):
        by_system = zip("ABCD", means, strict=True)
        return "".join(f"{s},{n},{mean + n}{ending}\n" for s, mean in by_system for n in (1, 2, 3))

    write("esa.csv", "system,segment,score,rater\n" + rows([90, 80, 70, 60], ",ada"))
    write("comet.csv", "system,segment,score\n" + rows([8, 9, 7, 6]))
    comet = ["rank", "--segment-scores", "comet.csv"]
    result = run(*comet, "--segment-scores", "esa.csv", "--format", "json")
    assert "comet orders 5 of the 6 pairs as people do (esa)" in result.stderr
    assert "comet: 83% of 6 pairs (95% interval" in result.stderr
    assert len(json.loads(result.stdout)["rankings"]) == 2
    assert "as people do" not in run(*comet).stderr
