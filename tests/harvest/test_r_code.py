"""The labels that are read from R chunks. The last chunk of each case is the one with the picture."""

import pytest

from plot2api_jax.catalogue import load_catalogue
from plot2api_jax.harvest.chunks import NO_KNOWN_CALL, UNKNOWN_BRANCH, UNKNOWN_CODE, UNREADABLE_CODE, pair
from plot2api_jax.harvest.r_code import RReader
from plot2api_jax.recommend.scripts import sample_script

BASE = "ggplot(d, aes(x, y))"


def drawn(*chunks, pictures=1):
    reader = RReader()
    return pair([reader.read(chunk) for chunk in chunks][-1], pictures)


def read(*chunks, pictures=1):
    return " / ".join(found.doubt or " ".join(sorted(found.labels)) for found in drawn(*chunks, pictures=pictures))


def test_a_plot_grows_over_chunks():
    assert (
        read(f"p <- {BASE} + geom_point()", "p <- p +\n  geom_smooth()", "p + facet_wrap(~g)") == "facet point smooth"
    )


def test_printing_a_sum_leaves_the_plot_alone():
    assert read(f"p <- {BASE} + geom_point()", "p + geom_smooth()", "p") == "point"


def test_new_data_keeps_the_layers():
    assert read(f"p <- {BASE} + geom_line()", "p %+% subset(d, x > 1) + geom_rug()") == "line rug"


def test_assignment_draws_nothing():
    assert read(f"p <- {BASE} + geom_line()") == NO_KNOWN_CALL
    assert read(f"p = {BASE} + geom_line()\n{BASE} + geom_step() -> q\n{BASE} + geom_col()\nggsave('f', p)") == "bar"
    assert read(f"(p <- {BASE} + geom_line())") == "line"


def test_a_colour_is_no_comment():
    assert read(f'{BASE} + geom_point(colour = "#FF0000") + geom_line() # + geom_rug()') == "line point"


@pytest.mark.parametrize("layer", ["ggrepel::geom_text_repel()", "geom_density_ridges()", "my_layers", "extras()"])
def test_an_unknown_layer_is_not_taken_for_its_prefix(layer):
    assert read(f"{BASE} + geom_point() + {layer}") == UNKNOWN_CODE


@pytest.mark.parametrize("position", ['"jitter"', "position_jitter(width = 0.1)"])
def test_jittered_points_are_jitter(position):
    assert read(f"{BASE} + geom_point(position = {position})") == "jitter"


@pytest.mark.parametrize(
    "layer", ["geom_blank()", "geom_point(alpha = 0)", "geom_point(color = NA)", 'geom_col(fill = "transparent")']
)
def test_invisible_layers_do_not_count(layer):
    assert read(f"{BASE} + geom_line() + {layer}") == "line"


def test_an_outline_is_visible():
    assert read(f"{BASE} + geom_boxplot(alpha = 0) + geom_polygon(fill = NA, colour = 'red')") == "boxplot polygon"


@pytest.mark.parametrize(
    ("code", "labels", "flags"),
    [
        (f"{BASE} + annotate('text', x = 1, y = 1, label = 'a')", {"text"}, {"annotate"}),
        (f"{BASE} + stat_summary(fun = mean, geom = 'bar')", {"bar"}, {"stat_alias"}),
        (f"{BASE} + geom_vline(xintercept = 0, color = 'white')", {"vline"}, {"white_refline"}),
        ("mpg %>% filter(cyl > 4) |>\n ggplot(aes(hwy)) + geom_histogram()", {"histogram"}, {"stock_data"}),
        (f"p <- {BASE}\nprint(p + geom_hex())", {"hex"}, {"resolved"}),
    ],
)
def test_flags_say_how_a_label_came_about(code, labels, flags):
    (found,) = drawn(code)
    assert (found.labels, found.flags) == (labels, flags)


def test_functions_and_their_conditions_are_followed():
    function = (
        f"f <- function(d, fit = FALSE) {{\n p <- {BASE} + geom_point()\n if (fit) p <- p + geom_smooth()\n p\n}}"
    )
    assert read(function) == NO_KNOWN_CALL
    assert read(function, "f(d)") == "point"
    assert read(function, "f(d, fit = TRUE)") == "point smooth"
    assert read(function, "f(d, nrow(d) > 9)") == UNKNOWN_BRANCH


def test_panels_join_their_labels():
    plots = f"a <- {BASE} + geom_point()\nb <- {BASE} + geom_boxplot()"
    for code in ("a / b", "a + b + plot_layout(ncol = 1)", "gridExtra::grid.arrange(a, b, ncol = 2)"):
        assert read(plots, code) == "boxplot point"
    assert read(plots, "a\nb", pictures=2) == "point / boxplot"


def test_a_loop_draws_only_what_it_prints():
    assert read(f"for (g in groups) print({BASE} + geom_line())", pictures=2) == "line / line"
    assert read(f"for (g in groups) {BASE} + geom_line()") == NO_KNOWN_CALL


def test_other_graphics_are_dropped():
    assert read(f"hist(d$x[[1]])\n{BASE} + geom_line()", pictures=2) == f"{UNKNOWN_CODE} / line"
    assert read("from_a_hidden_chunk + geom_line()") == UNKNOWN_CODE
    assert read(f"p <- {BASE} + geom_point()", "ggExtra::ggMarginal(p)") == UNKNOWN_CODE
    assert read(f"{BASE} + geom_line(") == UNREADABLE_CODE


def test_each_catalogue_example_is_read_as_its_own_label():
    catalogue = load_catalogue("ggplot2")
    for label in sorted(set(catalogue.described) - {"coord_flip"}):  # the writer swaps x and y instead
        assert label in read(sample_script(catalogue, [label])).split(), label
