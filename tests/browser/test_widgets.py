"""What goes wrong with notebook widgets elsewhere: flicker, piling up, shared state, hidden errors and lost work."""

import base64
import io

import nbformat
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from showing import assert_shows, chromium_only, swipe

from helpers import explorers
from helpers.saving import WIDGET_VIEW
from tests.lesson_explorers import points_of
from tools.benchmarks.lab import IN_FIREFOX

MEMORY = "__import__('psutil').Process().memory_info().rss"
WATCH = "cell => { window.heights = []; new ResizeObserver(() => heights.push(cell.offsetHeight)).observe(cell) }"
FAULTY = """
from helpers import plots
from helpers.explorers.mechanism import Control, Explorer

figure, ax = plots.panels()
Explorer(figure, lambda n: f"One share is {6 // n}.", "Nothing.", n=Control("n", range(4), 2))
"""


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.open(lab.write("scratch", "from helpers import explorers"), density=2, touch=not IN_FIREFOX) as notebook:
        notebook.run_all()
        yield notebook


def wait_for_still(notebook, text):
    """Wait until what a save would write has this text."""
    outputs = "jupyterapp.shell.currentWidget.content.model.toJSON().cells.map(cell => cell.outputs)"
    notebook.page.wait_for_function(f"text => JSON.stringify({outputs}).includes(text)", arg=text, polling=200)


def on_screen(cell, twin, place):
    """The pixel at which the first panel shows this x and y."""
    cell.locator(".touch").evaluate("area => area.scrollIntoView({block: 'center'})")
    box, (across, up) = cell.locator(".touch").bounding_box(), twin.points.ax.transLimits.transform(place)
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def assert_points(notebook, cell, twin):
    """The kernel has the twin's points, to within a pixel or two, and the picture is theirs."""
    name = "touched.points.rows"
    for _ in range(100):
        table = np.array(notebook.evaluate(name))
        if table.shape == points_of(twin).shape and np.allclose(table, points_of(twin), atol=0.03):
            break
    assert table == pytest.approx(points_of(twin), abs=0.03)
    expect(cell.locator(".explorer-caption")).to_have_text(notebook.evaluate("touched.frame()[1]"))
    for index, place in enumerate(np.array(notebook.evaluate(name))[:, :2]):
        twin.points.move(index, place)
    assert_shows(cell, twin, {})


def brightness(screenshot, locator=None):
    """The relative luminance of each pixel; with a locator, of those that it covers in a picture of the window."""
    picture = Image.open(io.BytesIO(screenshot)).convert("RGB")
    if locator:
        box = locator.bounding_box()
        edges = np.array([box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]])
        picture = picture.crop(tuple(edges * picture.width / 1280))
    colours = np.asarray(picture) / 255
    return np.where(colours < 0.04045, colours / 12.92, ((colours + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)


@chromium_only
def test_a_drag_never_blanks_keeps_its_height_and_ends_on_the_last_value(notebook):
    cell, mouse, twin = notebook.run_new_cell("explorers.ridge()"), notebook.page.mouse, explorers.ridge()
    cell.get_by_role("slider", name="λ").press("Home")
    assert_shows(cell, twin, {"lam": 1e-12})
    cell.locator(".explorer-caption").scroll_into_view_if_needed()
    cell.get_by_role("slider", name="λ").hover()
    track, film = cell.locator(".slider").last.bounding_box(), []
    camera = notebook.page.context.new_cdp_session(notebook.page)

    def keep(frame):
        film.append(base64.b64decode(frame["data"]))
        camera.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    cell.evaluate(WATCH)
    camera.on("Page.screencastFrame", keep)
    camera.send("Page.startScreencast", {"maxWidth": 640})
    mouse.down()
    mouse.move(track["x"] + track["width"] + 20, track["y"], steps=60)
    mouse.up()
    assert_shows(cell, twin, {"lam": 1000.0})
    camera.send("Page.stopScreencast")
    ink = [np.sum(1 - brightness(frame, cell.locator(".explorer-picture"))) for frame in film]
    assert len(set(ink)) > 5, "the picture follows during the drag"
    wait_for_still(notebook, "λ = 1,000")
    assert min(ink) > 0.7 * max(ink) and len(notebook.page.evaluate("heights")) == 1


@chromium_only
def test_a_move_costs_a_few_kilobytes_on_the_socket(lab):
    with lab.open(lab.write("bytes", "from helpers import explorers\nexplorers.ridge()")) as notebook:
        notebook.run_all()
        session, sizes, twin = notebook.page.context.new_cdp_session(notebook.page), [], explorers.ridge()
        assert_shows(notebook.explorers, twin, {})
        session.on("Network.webSocketFrameReceived", lambda event: sizes.append(len(event["response"]["payloadData"])))
        session.send("Network.enable")
        notebook.explorers.get_by_role("slider", name="λ").press("End")
        wait_for_still(notebook, "λ = 1,000")
    *_, frame, still = sorted(0.75 * size for size in sizes)  # the browser reports them in base 64
    assert 1500 < frame < 5000 and still < 60_000


def test_a_mouse_drags_adds_removes_and_resets_points(notebook):
    cell, twin = notebook.run_new_cell("touched = explorers.ridge()\ntouched"), explorers.ridge()
    mouse = notebook.page.mouse
    mouse.move(*on_screen(cell, twin, points_of(twin)[0]))
    mouse.down()
    mouse.move(*on_screen(cell, twin, (0.4, 1.7)), steps=20)
    mouse.up()
    twin.points.move(0, (0.4, 1.7))
    assert_points(notebook, cell, twin)
    mouse.click(*on_screen(cell, twin, (0.2, -1.5)))
    twin.points.add((0.2, -1.5))
    assert_points(notebook, cell, twin)
    mouse.click(*on_screen(cell, twin, points_of(twin)[0]))
    notebook.page.keyboard.press("Delete")
    twin.points.remove(0)
    assert_points(notebook, cell, twin)
    cell.get_by_role("button", name="Reset points").click()
    assert_shows(cell, explorers.ridge(), {})


@chromium_only
def test_a_finger_drags_and_flips_a_point_and_scrolls_anywhere_else(notebook):
    cell, twin = notebook.run_new_cell("touched = explorers.boundary()\ntouched"), explorers.boundary()
    swipe(notebook.page, on_screen(cell, twin, points_of(twin)[0, :2]), on_screen(cell, twin, (0.1, -0.9)))
    twin.points.move(0, (0.1, -0.9))
    cell.get_by_role("button", name="Flip label").tap()
    twin.points.flip(0)
    assert_points(notebook, cell, twin)
    places = np.random.default_rng(0).uniform(-0.9, 0.9, (500, 2))
    empty = max(places, key=lambda place: np.hypot(*(points_of(twin)[:, :2] - place).T).min())
    notebook.page.touchscreen.tap(*on_screen(cell, twin, empty))
    twin.points.add(empty)
    assert_points(notebook, cell, twin)
    cell.get_by_role("button", name="Remove point").tap()
    twin.points.remove(100)
    (x, y), top = on_screen(cell, twin, empty), cell.bounding_box()["y"]
    swipe(notebook.page, (x, y), (x, y + 120))
    notebook.page.wait_for_function(
        "([cell, top]) => cell.getBoundingClientRect().y > top", arg=[cell.element_handle(), top]
    )
    assert_points(notebook, cell, twin)


def test_the_keyboard_picks_moves_adds_and_removes_points(notebook):
    cell, twin = notebook.run_new_cell("touched = explorers.degree()\ntouched"), explorers.degree()
    cell.get_by_role("slider", name="new sample").press("Tab")
    expect(cell.get_by_role("application")).to_be_focused()
    for key in "Space", "Space", "Shift+ArrowUp", "ArrowRight", "Space", "Backspace":
        notebook.page.keyboard.press(key)
    _, second, third, *_ = points_of(twin)[:, 0].argsort()
    twin.points.move(second, points_of(twin)[second] + (0.02, 0.4))
    twin.points.remove(third)
    assert_points(notebook, cell, twin)
    cell.get_by_role("button", name="Add point").press("Enter")
    notebook.page.keyboard.press("Shift+ArrowDown")
    twin.points.add((0.5, -0.4))
    assert_points(notebook, cell, twin)


def test_the_playground_fills_a_projector(notebook):
    page, cell = notebook.page, notebook.run_new_cell("explorers.playground()")
    page.set_viewport_size({"width": 1920, "height": 1080})
    cell.get_by_role("button", name="Full screen").click()
    page.wait_for_function("document.fullscreenElement")
    picture, tools = cell.locator(".figure").bounding_box(), cell.locator(".explorer-tools").bounding_box()
    fonts = cell.locator("label, .explorer-caption").evaluate_all("all => all.map(n => getComputedStyle(n).fontSize)")
    cell.get_by_role("button", name="Full screen").click()
    page.wait_for_function("!document.fullscreenElement")
    page.set_viewport_size({"width": 1280, "height": 720})
    assert picture["width"] * picture["height"] > 0.65 * 1920 * 1080 and tools["y"] + tools["height"] <= 1080
    assert min(float(font.removesuffix("px")) for font in fonts) > 24


def test_500_moves_leave_one_picture_and_no_more_memory(notebook):
    cell = notebook.run_new_cell("moved = explorers.degree()\nmoved")
    move = "len([setattr(moved.board.widgets['degree'], 'value', i % 10) for i in range({})])"
    notebook.evaluate(move.format(20))
    before = notebook.evaluate(MEMORY)
    notebook.evaluate(move.format(500))
    assert notebook.evaluate(MEMORY) - before < 20e6
    assert notebook.evaluate("__import__('importlib').import_module('matplotlib.pyplot').get_fignums()") == []
    assert_shows(cell, explorers.degree(), {"degree": 9})
    expect(cell.get_by_role("img")).to_have_count(1)


def test_two_explorers_and_a_cell_run_twice_share_nothing(notebook):
    first, second = (notebook.run_new_cell("explorers.weights()") for _ in range(2))
    twin = explorers.weights()
    first.get_by_role("slider", name="degree").press("End")
    assert_shows(first, twin, {"degree": 9})
    assert_shows(second, twin, {})
    second.get_by_role("slider", name="degree").press("Home")
    assert_shows(second, twin, {"degree": 0})
    wait_for_still(notebook, "Degree 0, sample")
    notebook.command("notebook:run-cell")
    assert_shows(second, twin, {})
    second.get_by_role("slider", name="degree").press("ArrowRight")
    assert_shows(second, twin, {"degree": 4})
    assert_shows(first, twin, {"degree": 9})


def test_the_learner_sees_an_error_and_can_move_on(notebook):
    cell = notebook.run_new_cell(FAULTY)
    cell.get_by_role("slider", name="n").press("Home")
    expect(cell.locator(".explorer-caption")).to_contain_text("This setting could not be drawn. ZeroDivisionError")
    cell.get_by_role("slider", name="n").press("End")
    expect(cell.locator(".explorer-caption")).to_have_text("One share is 2.")


@pytest.mark.parametrize("call", ["playground", "classification_playground"])
def test_a_playground_fits_one_screen_and_is_readable_in_both_themes(notebook, call):
    page, cell = notebook.page, notebook.run_new_cell(f"explorers.{call}()")
    assert_shows(cell, getattr(explorers, call)(), {})
    outputs = cell.locator(".jp-Cell-outputArea")
    assert outputs.bounding_box()["height"] < page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    outputs.evaluate("outputs => (outputs.id = 'checked', outputs.scrollIntoView())")
    for scheme in "dark", "light":
        notebook.command("apputils:change-theme", theme=f"JupyterLab {scheme.title()}")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {scheme.title()}")
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        found = Axe().run(page, context="#checked", options={"runOnly": ["wcag2a", "wcag2aa"]}).response
        assert [(rule["id"], node["failureSummary"]) for rule in found["violations"] for node in rule["nodes"]] == []
        assert {"aria-input-field-name", "button-name", "svg-img-alt"} <= {rule["id"] for rule in found["passes"]}
        for text in outputs.locator("label:visible, .widget-readout, button:enabled, p:visible").all():
            light = brightness(text.screenshot(animations="disabled")) + 0.05  # JupyterLab may have scrolled meanwhile
            assert light.max() / light.min() > 4.5, (scheme, text.inner_text())
    page.evaluate("document.getElementById('checked').removeAttribute('id')")


def test_after_a_restart_a_move_says_what_to_run(lab):
    with lab.open(lab.write("restart", "from helpers import explorers", "explorers.degree()")) as notebook:
        notebook.run_all()
        assert_shows(notebook.explorers, explorers.degree(), {})
        notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        notebook.explorers.get_by_role("slider", name="degree").press("End")
        expect(notebook.explorers.get_by_role("status")).to_contain_text("Run All Above")
        notebook.run_all()
        assert_shows(notebook.explorers, explorers.degree(), {})


def test_a_lesson_saved_without_the_hook_reopens_with_pictures(lab):
    """As VS Code saves it: with the widget views, and without JupyterLab's mark of trust."""
    name = lab.write("elsewhere", "from helpers import explorers\nexplorers.degree()")
    with lab.open(name) as notebook:
        notebook.run_all()
        notebook.explorers.get_by_role("slider", name="degree").press("End")
        wait_for_still(notebook, "Degree 9")
        content = notebook.page.evaluate("JSON.stringify(jupyterapp.shell.currentWidget.content.model.toJSON())")
    assert WIDGET_VIEW in content
    notebook.path.write_text(content, encoding="utf-8")
    with lab.open(name) as notebook:
        expect(notebook.cells.locator(".jp-RenderedImage img")).to_have_js_property("naturalWidth", 1680)
        expect(notebook.cells).to_contain_text("Degree 9")


def test_a_saved_lesson_reopens_as_it_was_left_with_the_learners_own_work(lab):
    own = ["print('my note')\n6 * 7", "import matplotlib.pyplot as plt\nplt.plot([1, 2]);", "explorers.weights()"]
    name = lab.write("saved", "from helpers import explorers", *own, "import ipywidgets\nipywidgets.IntSlider()")
    twin = explorers.weights()
    picture, caption = twin.frame(degree=9)
    with lab.open(name) as notebook:
        notebook.run_all()
        notebook.explorers.get_by_role("slider", name="degree").press("End")
        expect(notebook.explorers).to_contain_text(caption)
        notebook.page.keyboard.press("Control+s")  # at once, before the still has been renewed
        for _ in range(300):
            if caption in notebook.path.read_text(encoding="utf-8"):
                break
            notebook.page.wait_for_timeout(100)
    _, *cells, own_widget = nbformat.read(notebook.path, as_version=4).cells
    assert [cell.source for cell in cells] == own and WIDGET_VIEW in own_widget.outputs[0].data
    saved = Image.open(io.BytesIO(base64.b64decode(cells[-1].outputs[1].data["image/png"]))).convert("RGB")
    assert abs(np.asarray(saved, int) - picture).max() < 80  # a line out of place is wrong by about 200

    with lab.open(name) as notebook:
        expect(notebook.cells.locator(".jp-RenderedImage img")).to_have_count(2)
        expect(notebook.cells.nth(1).locator(".jp-OutputArea-output")).to_have_text(["my note", "42"])
        still = notebook.cells.nth(3)
        expect(still.locator(".jp-OutputArea-output")).to_contain_text(["Run All Above", "", caption])
        notebook.run_all()
        assert_shows(still, twin, {})
