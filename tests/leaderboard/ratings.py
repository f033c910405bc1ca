"""Uploading scores whose order is known, as human ratings or as a metric."""

from tests.leaderboard.campaign import upload, work


def rate(campaign, label, means, test_set="en-de", *, by_people=True, **fields):
    """Give each named system its mean, or a function of the segment's number, with some noise."""
    rows = [
        f"{name}\t{n}\t{(mean(n) if callable(mean) else mean) + n * len(name) % 5 / 10}"
        for name, mean in means.items()
        for n in range(1, 121)
    ]
    fields = {"file": upload(rows), "label": label, "higher_is_better": True} | fields
    response = campaign.api("olga", "post", f"/mt/test-sets/{test_set}/outside-scores", **fields)
    assert response.status_code < 300, response.content
    version = campaign.task.test_sets.get(slug=test_set).version
    for measure in version.metrics:
        if measure["label"] == label:
            measure["by_people"] = by_people
    version.save()
    work()
