"""What the charts say at a glance: regions, wrong points, geometry, zoom, and curves that hide nothing."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from keyboard import App
from perceptron_tui.tui.charts import drawing, scatter
from perceptron_tui.tui.charts.description import Room
from perceptron_tui.tui.charts.raster import CODE, INK
from perceptron_tui.tui.colours import COLOURS, NEUTRAL, SOLID, Ink, shade_of
from perceptron_tui.tui.glossary import TERMS
from perceptron_tui.tui.state.scene import Screen

OUTLIER = Path(__file__).parent / "cases/files/outlier.csv"
WIDE = (160, 50)


def grid(app):
    """The middle of each cell of the chart, in the data's units."""
    area = app.scatter.area
    return np.broadcast_arrays(*app.scatter.centres(np.arange(area.width), np.arange(area.height)[:, None]))


def backgrounds(app):
    x, y, width, height = app.app.main.points.content_region
    return {pen.background for row in app.rows[y : y + height] for pen in row.pens[x : x + width]} - {"49"}


def described(app, room=Room(80, 20)):  # noqa: B008
    return scatter.describe(app.session.scene(Screen()), room)


def test_each_side_has_its_class_shade_and_curved_regions_too():
    app = App("blobs --init -1,2,-0.5", WIDE)
    (x, y), shades = grid(app), app.scatter.area.shades
    sums = -x + 2 * y - 0.5
    assert set(shades[sums > 0.1]) == {shade_of(Ink.BLUE)}
    assert set(shades[sums < -0.1]) == {shade_of(Ink.ORANGE)}

    app = App("circles --features squares --init 0,0,-1,-1,0.3", WIDE)
    radius, shades = np.hypot(*grid(app)), app.scatter.area.shades
    assert (set(shades[radius < 0.5]), set(shades[radius > 0.6])) == ({shade_of(Ink.BLUE)}, {shade_of(Ink.ORANGE)})
    assert set(App("and --textbook").scatter.area.shades.ravel()) == {NEUTRAL}


@pytest.mark.parametrize("theme", ["auto", "dark", "light"])
def test_the_sides_differ_in_256_colours_too(theme):
    found = backgrounds(App(f"--seed 3 --theme {theme}", colours=256))
    assert len(found) == (2 if theme == "auto" else 3)
    assert all(code.startswith("48;5;") for code in found)


@pytest.mark.parametrize("colours", [0, 16])
def test_without_shades_the_positive_side_has_a_texture_and_wrong_points_are_solid(colours):
    app = App("blobs --init -1,2,-0.5 --seed 1", WIDE, colours=colours)
    (x, y), cells = grid(app), app.scatter.area.cells
    dotted = cells & CODE == ord("·")
    assert dotted.sum() > 100
    assert (-x + 2 * y - 0.5)[dotted].min() > -0.1
    assert not backgrounds(app)
    solid = {character for row in app.rows[2:30] for character, pen in zip(*row, strict=True) if "7" in pen.attributes}
    assert solid and solid <= set("OX#ÖẌ")


def test_each_colour_has_one_meaning():
    hues = [colour for ink, colour in COLOURS.items() if len({colour.dark[1:3], colour.dark[3:5], colour.dark[5:]}) > 1]
    for palette in "auto", "dark", "light":
        assert len({getattr(colour, palette) for colour in hues}) == len(hues) == 8


def test_all_classes_show_each_in_its_region_until_one_is_picked():
    app = App("blobs --classes 4 --seed 2", WIDE).press("T")
    assert app.run.judge().total == 0
    cells, shades = app.scatter.area.cells, app.scatter.area.shades
    for letter, ink in zip("oxsz", (Ink.BLUE, Ink.ORANGE, Ink.GREEN, Ink.VIOLET), strict=True):
        its = cells == ord(letter) | ink << INK
        assert its.sum() > 20
        assert (shades[its] == shade_of(ink)).mean() > 0.9
    assert set(app.press("CC").scatter.area.shades.ravel()) == {NEUTRAL, shade_of(Ink.ORANGE)}
    assert len(set(app.press("CCC").scatter.area.shades.ravel())) == 4


def test_with_many_inputs_each_point_is_in_the_strip_of_its_guess():
    app = App("iris --seed 1", WIDE).press("t")
    assert app.run.judge().total > 0
    for letter, ink in zip("oxs", (Ink.BLUE, Ink.ORANGE, Ink.GREEN), strict=True):
        codes, shades = app.scatter.area.cells & CODE, app.scatter.area.shades
        assert set(shades[codes == ord(letter)]) <= {shade_of(ink)}
        assert shade_of(ink) not in shades[codes == ord(letter.upper())]


def test_held_out_points_show_with_their_wrong_ones():
    app = App("--seed 3 --test 0.1 --points 100", WIDE).press("H")
    wrong = app.run.judge(held_out=True).total
    assert f"held out: {wrong} of 10 wrong" in app.text
    assert (len(re.findall("[OX]", app.plotted)), len(re.findall("[ox]", app.plotted))) == (wrong, 10 - wrong)
    assert app.plotted.count("•") > 70
    assert "no rows are held out" in App().press("H").text


def test_an_update_is_the_arrow_from_the_old_weights_to_the_new():
    Path("two.csv").write_text("3,1,-1\n-2,3,1\n-3,-3,-1\n")
    old, new, update = described(App("two.csv --textbook --init 2,2,0").press("s")).arrows
    assert (old.start, old.end, new.start, new.end) == pytest.approx(np.array([(0, 0), (2, 2), (0, 0), (-1, 1)]))
    assert (update.start, update.end) == (old.end, new.end)


@pytest.mark.parametrize("room", [Room(40, 20), Room(120, 12)])
def test_the_weights_are_square_to_the_line_on_any_screen(room):
    plot = described(App("--seed 3"), room)
    on_screen = np.array([room.aspect / plot.across.span.width, 1 / plot.up.span.width])
    line, (arrow,) = plot.lines[-1], plot.arrows
    along, ahead = np.diff([line.xs, line.ys]).ravel() * on_screen, np.subtract(arrow.end, arrow.start) * on_screen
    assert along @ ahead == pytest.approx(0, abs=1e-9)
    assert ahead.min() > 0


def test_the_best_line_and_both_margins():
    app = App("--points 10 --target 0.5x+0.2 --seed 2 --textbook", WIDE)
    assert "margin" not in app.text
    assert re.search(r"margin 0.298 in the picture · 0.283 in the bound of 25.4", app.press("M").text)
    assert app.plotted.count("=") > 10
    assert app.plotted.count("{") == 2
    assert (app.scatter.area.shades == shade_of(Ink.GREY, 3)).sum() > 100
    assert "no line splits these points" in App("xor").press("M").text


def test_zooming_and_panning():
    app = App("--seed 3")
    assert (app.press("i").scatter.across.low, app.scatter.up.high) == (-0.5, 0.5)
    assert (app.press("<right><up><up>").scatter.across.low, app.scatter.up.high) == (-0.375, 0.75)
    inside = (abs(app.run.problem.raw - [0.125, 0.25]) <= 0.5).all(axis=1)
    assert f"{(~inside).sum()} out of view" in app.text
    assert app.press("0I").scatter.across.high == 2
    assert app.press("0").wheel(40, 3, down=False).scatter.across.middle > 0.1
    assert app.press("0" + "i" * 40).scatter.across.width > 0


def test_errors_zooms_along_its_epochs():
    app = App("--seed 3 --noise 0.1", WIDE).press("T<tab><tab>iii")
    assert re.search(r"│ +4\d .* 5\d *│", app.pane("Errors"))


def test_one_far_point_does_not_squeeze_the_rest():
    app = App(f"{OUTLIER} --seed 1")
    assert app.scatter.across.high < 20
    assert "1 out of view" in app.text
    assert re.search("[oO]→$", app.plotted, re.M)
    assert app.press("0").scatter.across.high >= 9999


@pytest.mark.parametrize(("init", "where"), [("0,1,-5", "above"), ("1,0,5", "to the left"), ("-1,1,9", "below right")])
def test_a_line_out_of_view_says_which_way_it_lies(init, where):
    assert f"line out of view, {where} " in App(f"blobs --init {init}").text


def test_few_points_are_large_and_a_proof_shows_beside_the_current_point():
    plotted = App("nand --textbook --no-bias --tie negative").plotted
    assert "[(│ O │)]" in plotted
    assert plotted.count("╭───╮") == 3


def test_digits_show_as_images():
    app = App("digits --seed 1", WIDE).press("T")
    assert app.run.judge().total == 0
    assert set(re.findall(r"weights for (\d)", app.text)) == set("0123456789")
    app = App("digits --classes 2 --seed 1", colours=0)
    image = [line[2:18] for line in app.pane("Points").partition("#")[2].split("\n")[1:9]]
    dark = np.array([[character in "▓█" for character in line[::2]] for line in image])
    assert (dark == (app.run.problem.raw[app.run.coming().point(0)].reshape(8, 8) > 0.625)).all()
    assert "pixels" not in App("iris").press("vv").text


def chart_inks(app):
    return [
        [phrase.ink for phrase in line for character in phrase.text if character != " "]
        for line in app.app.main.panes["Errors"].chart.lines
    ]


@pytest.mark.parametrize("line", ["blobs --test 0.2 --seed 1", "spiral --seed 1", "xor --textbook"])
@pytest.mark.parametrize("size", [(80, 24), WIDE])
def test_no_series_hides_another(line, size):
    app = App(line, size).press("T")
    inks = [ink for row in chart_inks(app) for ink in row]
    wanted = [Ink.BAD, Ink.PLAIN, Ink.HELD] if "test" in line else [Ink.BAD, Ink.PLAIN]
    assert min(map(inks.count, wanted)) >= 4


def test_three_epochs_are_three_values_and_zero_is_on_its_tick():
    errors = App("or --textbook", WIDE).press("ttt").pane("Errors").rpartition("epoch")[0]
    assert (errors.count("■"), errors.count("•")) == (3, 3)
    assert re.search("0┤.*■", App("or --textbook", WIDE).press("T").pane("Errors"))


def test_bars_point_opposite_ways():
    weights = App("--init 1,-1,0", WIDE).pane("Weights")
    assert re.search("x1 .* │▄{12}", weights) and re.search("x2 .* ▄{12}│ ", weights)


def test_a_long_tail_leaves_the_histogram_its_shape(command):
    report = command("trials --runs 1000 --points 10 --textbook --seed 1 --max-epochs 100000")
    counts = list(map(int, re.findall(r"^\d+(?:-\d+| or more) +(\d+)", report, re.M)))
    assert sum(counts) == 1000
    assert max(counts) < 600
    assert "or more" in report


def test_the_first_screen_offers_help_and_has_no_undefined_term():
    app = App()
    assert "L lessons" in app.text
    assert not re.search("bound|margin|×-", app.text)
    assert app.text.count("target") == 1
    here, _, _ = app.resize(*WIDE).press("e").text.partition("Elsewhere")
    assert all(f" {term} " in here for term in ("epoch", "bias", "seed", "rate", "true line", "guess", "target"))
    assert "pinned" not in here


@pytest.mark.parametrize("line", ["iris --test 0.2", "xor --textbook", "--rule logistic --noise 0.1", "digits"])
def test_every_word_on_the_borders_and_headings_is_explained(line):
    app = App(f"{line} --seed 1", WIDE).press("tm")
    text = " ".join([app.top, app.pane("Weights").split("\n")[1], *app.pane("Errors").split("\n")[-1:]])
    explained = " ".join(f"{term.name} {term.name}s" for term in TERMS if term.is_in(app.text)).split()
    assert set(re.findall("[a-z]{4,}", text)) - set(explained) <= {"iris", "digits"}


def test_step_speaks_in_the_labels_of_the_data():
    Path("signs.csv").write_text("1,1,-1\n3,3,1\n")
    app = App("signs.csv --textbook --init 1,1,0")
    assert "guess 1, target -1" in app.pane("Step")
    assert "a tie, target -1" in App("signs.csv --textbook").pane("Step")
    assert re.search(r"guess (not )?setosa, target (not )?setosa", App("iris").pane("Step"))


def test_step_has_one_total_and_folds_only_what_cannot_fit():
    app = App("--inputs 30 --seed 1", WIDE)
    for _ in range(40):
        step = app.press("s").pane("Step")
        assert re.search(r"Σ (\S+)", step)[1] == re.search(r"more\) = (\S+)", step)[1]
    assert "more" not in App("--inputs 6 --seed 1", WIDE).pane("Step")


def test_a_lesson_leaves_room_for_its_charts():
    app = App("--lesson 3").press("t")
    assert app.scatter.area.height >= 9
    assert app.app.main.panes["Errors"].chart.size.height >= 6


def test_an_empty_cell_never_takes_a_solid_ink():
    picture = drawing.draw(described(App("--seed 3")), 84, 22, Screen())
    phrases = [phrase for line in picture.lines for phrase in line]
    assert all(" " not in phrase.text for phrase in phrases if phrase.ink in SOLID)
    assert all(a.ink != b.ink or a.shade != b.shade for line in picture.lines for a, b in pairwise(line))
