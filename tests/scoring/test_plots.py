import subprocess
import sys
from dataclasses import replace

import pytest
from lxml import etree

from scoring.inference import Method, RankedSystem, Ranking
from scoring.plots import Series, bars, histogram, line_chart, ranking_svg, standalone

NAME = '<b>"R&D"</b>\x00\ud800' + "長" * 60
CHARTS = {
    "histogram": lambda name, values: histogram(
        name, [0, 10, 20], [Series(name, values), Series("Other", values)], x_label=name
    ),
    "bars": lambda name, values: bars(name, [name, "b"], [Series(name, values)], unit="%"),
    "line": lambda name, values: line_chart(
        name,
        [10, 10_000],
        values,
        x_label=name,
        y_label=name,
        band=(values, values),
        point=(10_000, values[1], name),
        log_x=True,
    ),
}


def find(svg, path):
    return etree.fromstring(svg).xpath(path, namespaces={"s": "http://www.w3.org/2000/svg"})


def numbers(svg, path):
    return [float(value) for value in find(svg, path)]


@pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)
def test_a_chart_is_a_titled_image_without_styles_that_keeps_names_as_text(chart):
    svg = chart(NAME, [1, 2])
    assert find(svg, "/s:svg[@viewBox][@class='plot']/@role") == ["img"]
    assert find(svg, "/s:svg/s:title/text()")[0].startswith('<b>"R&D"</b>')
    assert not find(svg, "//@style | //s:style | //s:script | //s:b")


@pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)
@pytest.mark.parametrize("values", [[0, 0], [1e-3, 2e-3], [3, 97], [5, 2e9]])
def test_everything_lies_inside_the_picture(chart, values):
    svg = chart(NAME, values)
    width, height = map(float, find(svg, "/*/@viewBox")[0].split()[2:])
    assert all(0 <= x <= width for x in numbers(svg, "//@x | //@cx"))
    assert all(0 <= y <= height for y in numbers(svg, "//@y | //@cy"))


@pytest.mark.parametrize(("chart", "size"), [("histogram", "height"), ("bars", "width")])
def test_bars_are_in_proportion(chart, size):
    short, long = numbers(CHARTS[chart]("A", [10, 40]), f"//s:g[@class='plot-main']/s:rect/@{size}")
    assert long / short == pytest.approx(4, rel=0.01)


@pytest.mark.parametrize(("log_x", "xs"), [(False, [0, 50, 100]), (True, [10, 100, 1000])])
def test_a_marked_point_lies_on_its_line(log_x, xs):
    svg = line_chart(
        "T", xs, [3, 2, 1], x_label="x", y_label="y", point=(xs[1], 2, "a"), log_x=log_x
    )
    points = find(svg, "//s:polyline/@points")[0].split()
    first, middle, last = ([float(value) for value in point.split(",")] for point in points)
    assert middle == numbers(svg, "//@cx") + numbers(svg, "//@cy")
    assert middle == pytest.approx([(a + b) / 2 for a, b in zip(first, last, strict=True)], abs=0.1)
    assert first[1] < last[1]


def test_large_numbers_on_an_axis_are_short():
    edges = [0, 2500, 50_000, 999_999, 12_300_000]
    svg = histogram("T", edges, [Series("A", [1, 1, 1, 1])], x_label="x")
    assert {"2,500", "50k", "1M", "12.3M"} <= set(find(svg, "//s:text/text()"))


def ranking(*systems, higher_is_better=True):
    rows = [
        RankedSystem(name, name, score, (score - 1, score + 1), group, rank)
        for name, score, group, rank in systems
    ]
    return Ranking("m", "M", higher_is_better, "s", Method(), 100, rows, [], [], [])


@pytest.mark.parametrize("sign", [1, -1])
def test_a_ranking_has_better_scores_to_the_right_and_a_line_between_groups(sign):
    systems = [
        ("A", 30 * sign, 1, [1, 2]),
        ("B", 29 * sign, 1, [1, 2]),
        ("C", 26 * sign, 2, [3, 3]),
    ]
    svg = ranking_svg(ranking(*systems, higher_is_better=sign > 0)).encode()
    a, b, c = numbers(svg, "//@cx")
    assert a > b and b - c == pytest.approx(3 * (a - b), abs=0.5)
    assert numbers(svg, "//s:g/s:rect/@x")[0] == pytest.approx(b, abs=0.1)
    _, between, _ = (
        float(d.split()[1].split("H")[0]) for d in find(svg, "//*[@class='plot-axis']/@d")
    )
    assert numbers(svg, "//@cy")[1] < between < numbers(svg, "//@cy")[2]
    assert {"1–2", "3", "A", f"{30 * sign}.00"} <= set(find(svg, "//s:text/text()"))


@pytest.mark.parametrize("count", [0, 1, 100])
def test_a_ranking_of_any_size_fits_its_picture_and_keeps_names_as_text(count):
    svg = ranking_svg(ranking(*[(NAME, 100 - n, 1, [1, count]) for n in range(count)])).encode()
    (width,), (height,) = numbers(svg, "/*/@width"), numbers(svg, "/*/@height")
    assert len(find(svg, "//s:circle")) == count
    assert all(0 <= x <= width for x in numbers(svg, "//@x | //@cx"))
    assert all(0 <= y <= height for y in numbers(svg, "//@y | //@cy"))
    assert not find(svg, "//@style | //s:style | //s:b")


def test_an_interval_of_no_width_is_drawn():
    perfect = ranking(("A", 100, 1, [1, 1]))
    perfect.systems[0] = replace(perfect.systems[0], ci=(100, 100))
    assert len(find(ranking_svg(perfect).encode(), "//s:circle")) == 1


@pytest.mark.parametrize("chart", CHARTS.values(), ids=CHARTS)
def test_a_standalone_chart_has_its_own_size_ink_and_paper(chart):
    svg = standalone(chart(NAME, [1, 2])).encode()
    assert find(svg, "/*/@viewBox")[0].split()[2:] == find(svg, "/*/@width | /*/@height")
    assert find(svg, "/*/@color") and find(svg, "/*/s:rect[1]/@fill") == ["#fff"]


def test_drawing_charts_does_not_need_the_tests_of_significance():
    program = "import sys, scoring.plots; assert 'scoring.inference' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
