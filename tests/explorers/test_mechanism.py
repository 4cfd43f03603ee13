"""Every explorer, built as its lesson builds it, with no browser."""

import gc
import io
import itertools
import re
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pytest
from matplotlib.colors import same_color
from PIL import Image, ImageColor

from helpers import explorers, plots
from helpers.explorers import live
from helpers.explorers.mechanism import Control, Explorer
from helpers.plots.style import OFF_SCALE, PALE
from tests.lesson_explorers import LESSON_OF, build, built, frame_of, points_of

every_explorer = pytest.mark.parametrize("name", LESSON_OF)


def ends(explorer):
    """Each control at both ends, or on each button, with the rest at their defaults."""
    for name, control in explorer.controls.items():
        values = control.values if isinstance(control.default, str) else (control.values[0], control.values[-1])
        yield from ({name: value} for value in values if value != control.default)


def corners(explorer):
    pairs = [(control.values[0], control.values[-1]) for control in explorer.controls.values()]
    return [dict(zip(explorer.controls, corner, strict=True)) for corner in itertools.product(*pairs)]


def unmarked_exits(ax):
    """The stretches of lines and bands beyond the frame that have no triangle at any of their points."""
    low, high = np.sort(ax.viewLim.get_points(), axis=0)
    marks = {tuple(xy) for line in ax.lines if line.get_label() == OFF_SCALE for xy in line.get_xydata()}
    shapes = [line.get_xydata() for line in ax.lines if line.get_transform() is ax.transData]
    shapes += [band.get_paths()[0].vertices for band in ax.collections if band.get_label().startswith("±")]
    shapes += [[(line.get_xdata()[0], low[1])] for line in ax.lines if line.get_transform() is ax.get_xaxis_transform()]
    shapes += [[(low[0], line.get_ydata()[0])] for line in ax.lines if line.get_transform() is ax.get_yaxis_transform()]
    slack = 1e-9 * np.maximum(abs(low), 1e-9), 1e-9 * abs(high)
    for points in map(np.asarray, shapes):
        outside = np.flatnonzero(((points < low - slack[0]) | (points > high + slack[1])).any(axis=1))
        for stretch in np.split(outside, np.flatnonzero(np.diff(outside) > 1) + 1):
            if len(stretch) and not marks.intersection(map(tuple, points[stretch].clip(low, high))):
                yield ax.get_ylabel(), points[stretch[0]]


def crowded(ax):
    """Whether any two of the labels along the x axis touch."""
    low, high = sorted(ax.get_xlim())
    boxes = [label.get_window_extent() for label in ax.get_xticklabels() if low <= label.get_position()[0] <= high]
    return any(left.padded(1).overlaps(right) for left, right in itertools.pairwise(boxes))


def check_setting(explorer, settings):
    with explorer.drawn(**settings) as caption:
        assert caption.endswith(".") and not re.search(r"\b(nan|inf)\b|-0\.0+\b", caption), (settings, caption)
        assert [exit for ax in explorer.figure.axes for exit in unmarked_exits(ax)] == [], settings


def test_every_explorer_is_in_a_lesson():
    offered = {name for name, value in vars(explorers).items() if callable(value) and name.islower()} - {"decades"}
    assert len(offered) == 14 and offered <= set(LESSON_OF)


@every_explorer
@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:ipywidgets", "ignore::DeprecationWarning:traitlets")
def test_every_end_and_corner_has_a_caption_and_marks_what_leaves_the_frame(name):
    for settings in [*ends(built(name)), *corners(built(name))]:
        check_setting(built(name), settings)


@pytest.mark.parametrize(("point", "marker"), [((0.5, 9), "^"), ((0.5, -9), "v"), ((-9, 0.5), "<"), ((9, 0.5), ">")])
def test_a_triangle_points_the_way_out(point, marker):
    _, ax = plots.panels()
    ax.set(xlim=(0, 1), ylim=(0, 1))
    plots.draw(ax, "test", *point)
    dot, triangle = ax.lines
    assert triangle.get_marker() == marker and same_color(triangle.get_color(), dot.get_color())
    assert triangle.get_xydata().tolist() == [np.clip(point, 0, 1).tolist()]
    triangle.remove()
    assert len(list(unmarked_exits(ax))) == 1


@every_explorer
def test_a_frame_is_small_owes_nothing_to_the_one_before_and_cuts_off_no_label(name):
    explorer = built(name)
    frames = []
    # A playground's first corner has no penalty, which changes two axes; its last changes them back.
    for settings in {}, corners(explorer)[0], corners(explorer)[-1], {}:
        with explorer.drawn(**settings):
            frames.append(explorer.scene.layers())
            extent = explorer.figure.get_tightbbox()
            assert [ax.get_xlabel() for ax in explorer.figure.axes if crowded(ax)] == []
        assert (extent.min >= 0).all() and (extent.max <= explorer.figure.get_size_inches()).all()
    assert frames[0] == frames[3] and frames[1] != frames[2]
    explorer.board.refresh()
    assert len(explorer.board.frame) < 9_000  # Jupyter's own messages add about 5 kB to a move


def test_the_svg_has_each_point_in_its_place():
    explorer = built("degree")
    with explorer.drawn():
        _, ((_, over), _) = explorer.scene.layers()
    x, y = explorer.figure.axes[0].transData.transform(points_of(explorer)).T
    markers = ElementTree.fromstring(f'<svg xmlns:xlink="xlink">{over}</svg>').iter("use")
    blue = [(float(use.get("x")), float(use.get("y"))) for use in markers if plots.BLUE.lower() in use.get("style")]
    assert blue == pytest.approx(np.column_stack([x, explorer.figure.bbox.height - y]), abs=0.1)


def test_a_background_is_sent_again_only_when_an_axis_changes():
    explorer, sent = explorers.playground(), []
    explorer.board.refresh()
    explorer.board.observe(lambda change: sent.append(change.name), ["backgrounds", "frame"])
    explorer.board.widgets["degree"].value = 4
    explorer.board.widgets["penalty"].value = "none"
    assert sent == ["frame", "backgrounds", "frame"]


def test_a_frame_names_the_values_that_it_shows():
    """The browser compares them with the controls, and dims the picture while they differ."""
    board = explorers.degree().board
    board.widgets["degree"].value = 4
    assert frame_of(board)["labels"] == ["4", "618"]


def test_the_saved_picture_keeps_the_white_page_and_the_grey_band(monkeypatch):
    shown = []
    monkeypatch.setattr(live, "display", lambda data, **_: shown.append(data))
    explorers.degree().board.show()
    picture = Image.open(io.BytesIO(shown[1]["image/png"])).convert("RGB")
    (_, band), (_, page) = sorted(picture.getcolors())[-2:]
    assert page == (255, 255, 255) and band == ImageColor.getrgb(PALE)


def test_every_value_has_a_label_of_its_own():
    assert explorers.degree(20271234).controls["sample"].labels[:2] == ["20271234", "20271235"]
    assert Control("year", [2020.25, 2020.5, 2020.75], 2020.5).labels == ["2020.25", "2020.5", "2020.75"]


@pytest.mark.parametrize("name", ["playground", "classification_playground"])
def test_the_third_panel_follows_the_penalty(name):
    explorer = built(name)
    ax = explorer.figure.axes[2]
    lams = explorer.controls["lam"].values
    for settings, label, scale, last in ({"penalty": "none"}, "degree", "linear", 6), ({}, "λ", "log", lams[-1]):
        explorer.frame(**settings)
        assert (ax.get_xlabel(), ax.get_xscale()) == (label, scale) and ax.get_xlim()[1] > last


def test_an_error_replaces_the_picture_reaches_the_caption_and_is_raised():
    figure, ax = plots.panels()
    ax.set(xlim=(0, 1), ylim=(0, 3))

    def draw(height):
        plots.draw(ax, "fit", [0, 1], height, color="#ff0000", label="")
        if height == 2:
            raise ValueError("too high")
        return f"Height {height}."

    explorer = Explorer(figure, draw, "A line.", height=Control("height", range(3), 0))
    board = explorer.board
    with pytest.raises(ValueError, match="too high"):
        explorer.board.widgets["height"].value = 2
    assert "ValueError: too high" in frame_of(board)["caption"] and frame_of(board)["layers"] == [["", ""]]
    explorer.board.widgets["height"].value = 1
    assert frame_of(board)["caption"] == "Height 1." and "#ff0000" in frame_of(board)["layers"][0][1]


def test_a_label_is_drawn_and_never_becomes_markup():
    figure, ax = plots.panels()
    plots.dress(ax, xlabel="--><script>alert(1)</script>", xlim=(0, 1), ylim=(0, 1))
    explorer = Explorer(figure, lambda: "", "Nothing.")
    assert "<script" not in str(explorer.scene.layers())


@pytest.mark.parametrize("name", ["playground", "classification_playground", "double_descent"])
def test_two_explorers_share_nothing(name):
    one, other = built(name), build(name)()
    before, board = one.frame(), other.board
    for control, value in corners(other)[0].items():
        other.board.widgets[control].value = value
    assert {control: widget.value for control, widget in one.board.widgets.items()} == one.defaults
    assert one.frame() == before == other.frame() and before[1] not in frame_of(board)["caption"]


def test_moves_leave_nothing_behind():
    explorer = explorers.degree()
    explorer.board.refresh()

    def objects_after(moves):
        for degree in range(moves):
            explorer.board.widgets["degree"].value = degree % 10
        gc.collect()
        return len(gc.get_objects()), sum(isinstance(thing, ipywidgets.Widget) for thing in gc.get_objects())

    (objects, widgets), (later_objects, later_widgets) = objects_after(10), objects_after(40)
    assert later_widgets == widgets and later_objects - objects < 40
