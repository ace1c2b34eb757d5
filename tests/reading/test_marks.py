"""Each family of marks, drawn by matplotlib from known numbers and read back."""

import numpy as np
import pytest
from pytest import approx

REGIONS = ["North", "East", "South", "West"]
FIRST, SECOND = [42, 67, 55, 31], [25, 12, 60, 48]


def test_grouped_bars_keep_their_names_colours_and_words(read_back):
    def draw(ax):
        ax.bar(np.arange(4) - 0.2, FIRST, 0.4, color="#336699", label="Before")
        ax.bar(np.arange(4) + 0.2, SECOND, 0.4, color="#dd8844", hatch="//", edgecolor="k", label="After")
        ax.set_xticks(range(4), REGIONS)
        ax.set(title="Sales by region", xlabel="Region", ylabel="Units sold", ylim=(0, 90))
        ax.legend(loc="upper right")

    (panel,) = read_back(draw, "bar").panels
    assert (panel.title, panel.x.label, panel.y.label) == ("Sales by region", "Region", "Units sold")
    assert (panel.x.categories, panel.y.limits, panel.legend.position) == (REGIONS, (0, 90), "upper right")
    assert [(each.name, each.colour, each.hatch, each.origin, each.stacked) for each in panel.series] == [
        ("Before", "#336699", None, "measured", False),
        ("After", "#dd8844", "/", "measured", False),
    ]
    assert [each.data.value for each in panel.series] == [approx(FIRST, abs=0.6), approx(SECOND, abs=0.6)]


def test_printed_numbers_give_the_scale_of_stacked_bars_without_an_axis(read_back):
    def draw(ax):
        ax.bar_label(ax.barh(REGIONS, FIRST, color="#88bbdd"), label_type="center")
        ax.bar_label(ax.barh(REGIONS, SECOND, left=FIRST, color="#eecc77"), label_type="center")
        ax.set_xticks([])
        ax.invert_yaxis()

    first, second = read_back(draw, "bar").panels[0].series
    assert (first.data.value, second.data.value, first.data.place) == (FIRST, SECOND, REGIONS)
    assert (first.origin, first.lying, first.stacked, first.value_format) == ("printed", True, True, "{:.0f}")


def test_a_printed_number_that_disagrees_does_not_replace_the_measured_one(read_back):
    def draw(ax):
        ax.bar_label(ax.bar(REGIONS, FIRST), ["42", "97", "55", "31"])

    (series,) = read_back(draw, "bar").panels[0].series
    assert (series.origin, series.data.label[1], series.data.value[1]) == ("measured", "97", approx(67, abs=0.6))


def test_bars_without_any_number_are_relative(read_back):
    def draw(ax):
        ax.bar(REGIONS, FIRST)
        ax.set_yticks([])

    (series,) = read_back(draw, "bar").panels[0].series
    assert series.origin == "relative"
    assert np.divide(series.data.value, FIRST) == approx(100 / 67, rel=0.03)


def test_negative_bars_and_their_errors(read_back):
    values = [3, -2, 4, -1]
    (series,) = read_back(lambda ax: ax.bar(REGIONS, values, yerr=0.6, color="#99ccee"), "bar").panels[0].series
    assert series.data.value == approx(values, abs=0.1)
    assert (series.data.low, series.data.high) == (
        approx(np.add(values, -0.6), abs=0.1),
        approx(np.add(values, 0.6), abs=0.1),
    )


def test_a_bar_goes_on_under_a_legend(read_back):
    def draw(ax):
        ax.bar(REGIONS, [42, 30, 55, 95], color="#336699", label="All the sales")
        ax.legend(loc="upper right", title="Kind\nof sale")

    (series,) = read_back(draw, "bar").panels[0].series
    assert series.data.value == approx([42, 30, 55, 95], abs=1)


def test_floating_bars_keep_the_base_that_lies_on_the_axis(read_back):
    bases = [30, 45, 38, 52]
    (series,) = read_back(lambda ax: ax.bar(REGIONS, FIRST, bottom=bases), "bar").panels[0].series
    assert (series.data.base, series.data.value) == (approx(bases, abs=1), approx(FIRST, abs=1))


def test_points_side_by_side_in_a_category_stay_apart(read_back):
    def draw(ax):
        ax.scatter(np.arange(4) - 0.1, FIRST)
        ax.scatter(np.arange(4) + 0.1, SECOND)
        ax.set_xticks(range(4), REGIONS)

    places = sorted(series.data.place for series in read_back(draw, "point").panels[0].series)
    assert places == [approx(np.arange(4) - 0.1, abs=0.02), approx(np.arange(4) + 0.1, abs=0.02)]


def test_a_tail_that_another_line_hides_is_carried_on(read_back):
    x = np.linspace(0, 10, 200)

    def draw(ax):
        ax.plot(x, np.exp(-((x - 2) ** 2)))
        ax.plot(x, 0.5 * np.exp(-((x - 3) ** 2)))

    assert [max(each.data.place) for each in read_back(draw, "line").panels[0].series] == approx([10, 10], abs=0.15)


def test_histograms_seen_through_one_another(read_back):
    counts = [[4, 9, 14, 11, 6, 2, 0, 0], [0, 0, 3, 5, 10, 15, 8, 3]]

    def draw(ax):
        for each in counts:
            ax.hist(np.arange(8) + 0.5, range(9), weights=each, alpha=0.5)

    found = read_back(draw, "histogram").panels[0].series
    assert [(each.colour, each.opacity) for each in found] == [("#1f77b4", 0.5), ("#ff7f0e", 0.5)]
    assert [each.data.value for each in found] == [approx(counts[0][:6], abs=0.2), approx(counts[1][2:], abs=0.2)]


def test_lines_on_a_log_axis_with_markers_and_dashes(read_back):
    x, first, second = [1, 2, 3, 4, 5], [2, 30, 100, 900, 4000], [3000, 800, 400, 20, 5]

    def draw(ax):
        ax.plot(x, first, "s-", color="#d62728", label="Growth")
        ax.plot(x, second, "--", color="#2ca02c", label="Decay")
        ax.set_yscale("log")
        ax.legend(loc="upper center")

    (panel,) = read_back(draw, "line").panels
    growth, decay = panel.series
    assert (panel.y.scale, growth.name, growth.marker, decay.name, decay.dash) == (
        "log",
        "Growth",
        "square",
        "Decay",
        "dashed",
    )
    assert (growth.data.place, growth.data.value) == (x, approx(first, rel=0.06))
    assert np.interp(x, decay.data.place, np.log10(decay.data.value)) == approx(np.log10(second), abs=0.06)


def test_a_line_over_bars_takes_the_second_axis(read_back):
    def draw(ax):
        ax.bar(REGIONS, FIRST, color="#aaccee")
        ax.twinx().plot(REGIONS, [0.2, 0.9, 0.4, 0.7], "o-", color="#aa2222")

    bars, line = read_back(draw, "bar", "line").panels[0].series
    assert (bars.second_axis, line.second_axis, line.data.place) == (False, True, REGIONS)
    assert line.data.value == approx([0.2, 0.9, 0.4, 0.7], abs=0.015)


def test_points_and_a_reference_line(read_back):
    x, y = np.array([1, 2.5, 4, 6, 9]), np.array([5, 3, 8, 1, 6])

    def draw(ax):
        ax.scatter(x, y, color="#9467bd")
        ax.axhline(4.5, color="r", linestyle="--")

    (panel,) = read_back(draw, "point").panels
    assert (panel.series[0].data.place, panel.series[0].data.value) == (approx(x, abs=0.1), approx(y, abs=0.1))
    assert [(each.axis, each.value, each.dash) for each in panel.references] == [("y", approx(4.5, abs=0.05), "dashed")]


def test_a_reference_line_keeps_its_place_when_years_become_categories(read_back):
    def draw(ax):
        ax.bar([2001, 2002, 2003, 2004], FIRST, 0.6)
        ax.set_xticks([2001, 2002, 2003, 2004])
        ax.axvline(2002.5, color="r")

    (panel,) = read_back(draw, "bar").panels
    assert panel.x.categories == ["2001", "2002", "2003", "2004"]
    assert [(each.axis, each.value) for each in panel.references] == [("x", approx(1.5, abs=0.03))]


def test_stacked_areas_give_each_layer_its_own_thickness(read_back):
    found = read_back(lambda ax: ax.stackplot(range(4), FIRST, SECOND), "area").panels[0].series
    assert [each.stacked for each in found] == [True, True]
    for series, values in zip(found, (FIRST, SECOND), strict=True):
        assert np.interp(range(4), series.data.place, series.data.value) == approx(values, abs=2.5)


@pytest.mark.parametrize(("autopct", "origin"), [("%.1f%%", "printed"), (None, "relative")])
def test_a_donut(read_back, autopct, origin):
    def draw(ax):
        ax.pie([40, 25, 20, 15], labels=REGIONS, autopct=autopct, pctdistance=0.75, wedgeprops={"width": 0.5})

    (series,) = read_back(draw, "pie").panels[0].series
    assert (series.data.place, series.origin, series.hole) == (REGIONS, origin, 0.5)
    assert series.data.value == approx([40, 25, 20, 15], abs=0.4)


def test_boxes_give_their_five_numbers(read_back):
    fives = [[1, 3, 4, 7, 9], [2, 4, 6, 7, 10]]

    def draw(ax):
        ax.boxplot(fives, whis=(0, 100), patch_artist=True, widths=0.5, tick_labels=REGIONS[:2])

    data = read_back(draw, "box").panels[0].series[0].data
    assert data.place == REGIONS[:2]
    assert np.transpose([data.low, data.q1, data.value, data.q3, data.high]) == approx(np.array(fives), abs=0.15)


def test_a_heat_map_is_measured_against_its_colour_bar(read_back):
    values = np.random.default_rng(0).uniform(0, 50, (3, 4))

    def draw(ax):
        ax.figure.colorbar(ax.imshow(values, cmap="magma_r"), label="Rainfall")
        ax.set_xticks(range(4), REGIONS)
        ax.set_yticks(range(3), ["May", "June", "July"])

    (panel,) = read_back(draw, "heatmap").panels
    (series,) = panel.series
    assert (series.colour_map, panel.colour_bar.label, panel.y.categories) == (
        "magma_r",
        "Rainfall",
        ["May", "June", "July"],
    )
    assert series.data.value == approx(values.ravel(), abs=1)


def test_a_radar(read_back):
    spokes, values = ["Speed", "Power", "Range", "Price", "Style"], [4, 2.5, 5, 3, 3.5]

    def draw(ax):
        angles = np.linspace(0, 2 * np.pi, 6)
        ax.plot(angles, np.resize(values, 6))
        ax.set_xticks(angles[:5], spokes)
        ax.set_ylim(0, 6)
        ax.tick_params(pad=10)

    (panel,) = read_back(draw, "line", projection="polar", size=(5, 5)).panels
    assert (panel.projection, panel.x.categories) == ("polar", spokes)
    assert panel.series[0].data.value == approx(values, abs=0.15)


def test_a_grid_with_a_span_and_a_shared_title(read_back):
    def draw(*axes):
        for ax, title in zip(axes, REGIONS, strict=False):
            ax.bar(["A", "B"], [3, 5])
            ax.set_title(title)
        axes[0].figure.suptitle("All regions", gid="title")

    figure = read_back(draw, "bar", mosaic="ab;ac", size=(7, 5))
    assert figure.title == "All regions"
    assert [(p.title, p.row, p.column, p.row_span) for p in figure.panels] == [
        ("North", 0, 0, 2),
        ("East", 0, 1, 1),
        ("South", 1, 1, 1),
    ]


def test_what_cannot_be_read_is_sample_data_with_the_right_words(read_back):
    def draw(ax):
        ax.contourf(np.outer(np.sin(np.arange(20) / 3), np.cos(np.arange(20) / 3)))
        ax.set(title="Pressure", xlabel="Distance")

    (panel,) = read_back(draw, "contour").panels
    assert [(each.mark, each.origin) for each in panel.series] == [("contour", "sample")]
    assert (panel.title, panel.x.label) == ("Pressure", "Distance")


@pytest.mark.parametrize("step", ["contents.read_into", "find_legends"])
def test_a_step_that_fails_leaves_sample_data(read_back, monkeypatch, step):
    monkeypatch.setattr(f"plot2api_jax.reading.reader.{step}", lambda *_: [][0])
    (panel,) = read_back(lambda ax: ax.bar(REGIONS, FIRST), "bar").panels
    assert [(each.mark, each.origin) for each in panel.series] == [("bar", "sample")]
