"""The slides in a browser, opened from a folder with no network."""

import re
from functools import cache

import pytest
from playwright.sync_api import expect
from showing import chromium_only

from tools.slides import DECKS

NAMES = sorted(path.stem for path in DECKS.glob("*.md"))
# Shows each slide with its answer, and lists what is wrong with it.
FAULTS = """async () => {
  const faults = [];
  for (const [index, slide] of Reveal.getSlides().entries()) {
    Reveal.slide(index, 0, 9);
    await document.fonts.ready;
    const page = slide.querySelector(".page"), frame = page.getBoundingClientRect();
    const fault = (words) => faults.push(`slide ${index + 1} ${words}`);
    const outside = (box, around) => box.width && (box.left < around.left - 1 || box.right > around.right + 1 ||
      box.top < around.top - 1 || box.bottom > around.bottom + 1);
    const parts = [...page.querySelectorAll("*:not(mjx-container *), mjx-math")];
    const lines = [...page.querySelectorAll("h1, h2, p, li")];
    if (lines.some((line) => line.scrollWidth > line.clientWidth + 1)) fault("overflows");
    if (outside(frame, { left: 0, top: 0, right: innerWidth, bottom: innerHeight })) fault("leaves the screen");
    const margin = 0.015 * frame.width;
    const room = new DOMRect(frame.x + margin, frame.y + margin, frame.width - 2 * margin, frame.height - 2 * margin);
    if (parts.some((part) => outside(part.getBoundingClientRect(), room))) fault("overflows");
    for (const stack of [page, ...page.querySelectorAll(".explorer")]) {
      const boxes = [...stack.children].map((part) => part.getBoundingClientRect()).filter((box) => box.height);
      if (boxes.some((box, i) => i && box.top < boxes[i - 1].bottom - 1)) fault("has parts that overlap");
    }
    if (page.querySelector("mjx-merror") || /\\\\[([]|\\$/.test(page.innerText)) fault("has raw maths");
    for (const picture of page.querySelectorAll(".figure, .picture"))
      if (picture.getBoundingClientRect().height < 0.5 * frame.height) fault("has a small picture");
    for (const image of page.querySelectorAll("img")) if (!image.naturalWidth || !image.alt) fault("lacks a picture");
  }
  return faults;
}"""


@pytest.fixture(scope="module")
def open_deck(browser, site):
    """Each deck is loaded once, and comes back at its first slide."""
    faults = []
    with browser.new_context(offline=True) as context:

        @cache
        def load(name, query):
            tab = context.new_page()
            tab.on("pageerror", lambda error: faults.append(error))
            tab.on("requestfailed", lambda request: faults.append(request.url))
            tab.goto((site / "slides" / f"{name}.html").as_uri() + query)
            return tab

        def open_deck(name, width=1920, height=1080, query=""):
            tab = load(name, query)
            tab.bring_to_front()
            tab.set_viewport_size({"width": width, "height": height})
            tab.evaluate("async () => { await ready; Reveal.layout(); Reveal.slide(0) }")
            return tab

        yield open_deck
    assert faults == []


def go_to(tab, selector):
    tab.evaluate("s => Reveal.slide(Reveal.getSlides().findIndex((slide) => slide.querySelector(s)))", selector)
    return tab.evaluate("Reveal.getIndices().h")


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768)])
@pytest.mark.parametrize("name", NAMES)
def test_every_slide_fits(open_deck, name, size):
    assert open_deck(name, *size).evaluate(FAULTS) == []


@pytest.mark.parametrize("extra", ["<p>A line</p>" * 12, "<p>" + "wide" * 40 + "</p>"], ids=["tall", "wide"])
def test_a_slide_that_overflows_is_caught(open_deck, extra):
    tab = open_deck("1_overfitting")
    added = f'<div class="added">{extra}</div>'
    tab.locator(".page").nth(1).evaluate("(page, added) => page.insertAdjacentHTML('beforeend', added)", added)
    faults = tab.evaluate(FAULTS)
    tab.locator(".added").evaluate("added => added.remove()")
    assert faults == ["slide 2 overflows"]


def test_the_answer_comes_at_the_next_key_press(open_deck):
    tab = open_deck("1_overfitting")
    index = go_to(tab, ".predict")
    expect(tab.locator(".present .answer")).to_be_hidden()
    tab.keyboard.press("PageDown")
    expect(tab.locator(".present .answer")).to_be_visible()
    assert tab.evaluate("Reveal.getIndices().h") == index


@pytest.mark.parametrize("name", NAMES)
def test_every_explorer_moves_fills_its_slide_and_gives_the_keys_back(open_deck, name):
    tab = open_deck(name)
    indices = tab.evaluate("Reveal.getSlides().flatMap((slide, i) => slide.querySelector('.explorer') ? [i] : [])")
    assert len(indices) >= 2
    for index in indices:
        tab.evaluate("index => Reveal.slide(index)", index)
        slider, caption = tab.locator(".present [type=range]").first, tab.locator(".present .numbers")
        before = caption.inner_text()
        slider.click(position={"x": 5, "y": 15})
        expect(caption).not_to_have_text(before)
        assert tab.locator(".present .picture .figure").bounding_box()["width"] > 0.8 * 1920
        expect(slider).not_to_be_focused()
        tab.keyboard.press("PageDown")
        assert tab.evaluate("Reveal.getIndices().h") == index + 1


def test_the_speaker_sees_the_notes(open_deck):
    tab = open_deck("1_overfitting")
    with tab.expect_popup() as popup:
        tab.keyboard.press("s")
    with popup.value as view:
        expect(view.locator(".speaker-controls-notes")).to_contain_text("2 min, from minute 0 to 2")


@chromium_only
def test_a_deck_prints_a_page_for_each_slide_and_each_answer(open_deck):
    tab = open_deck("3_choosing_honestly", query="?print-pdf")
    source = (DECKS / "3_choosing_honestly.md").read_text(encoding="utf-8")
    pages = 1 + len(re.findall(r"(?m)^(---$|Answer:)", source))
    expect(tab.locator(".pdf-page")).to_have_count(pages)
    assert len(re.findall(rb"/Type /Page\b", tab.pdf(prefer_css_page_size=True))) == pages
