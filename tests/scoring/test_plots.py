import pytest
from lxml import etree

from scoring.plots import Series, bars, histogram, line_chart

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
