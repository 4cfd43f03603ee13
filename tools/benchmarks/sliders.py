"""Time slider moves in a real JupyterLab, beside `interact` and ipympl: python -m tools.benchmarks.sliders"""

import asyncio
import io
import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import ipywidgets
import pandas as pd
from IPython.display import display
from matplotlib_inline.backend_inline import set_matplotlib_formats
from PIL import Image
from playwright.sync_api import Locator

from helpers.explorers.mechanism import Explorer
from tools.benchmarks.lab import ROOT, jupyter_lab

EXPLORERS = ("degree", "lasso", "boundary", "playground")
WAYS = {"ours": "display", "`interact`": "sliders.interact", "ipympl": "sliders.ipympl", "one pixel": "sliders.pixel"}
MOVES = 5  # of each of the first two sliders, on each link
BYTES_PER_SECOND, ONE_WAY_SECONDS = 5e6 / 8, 0.05

# Sets a slider, and returns the milliseconds until the screen frame with the new picture has been rendered.
MOVE = """async (cell, [row, step]) => {
    const slider = cell.querySelectorAll(".slider")[row].noUiSlider;
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const canvas = CanvasRenderingContext2D.prototype, drawImage = canvas.drawImage;
    const arrived = new Promise((done, fail) => {
        for (const event of ["load", "frame"]) cell.addEventListener(event, done, {capture: true, once: true});
        canvas.drawImage = function (...image) {
            drawImage.apply(this, image);
            if (cell.contains(this.canvas)) done();
        };
        setTimeout(() => fail(new Error("No picture came.")), 30000);
    });
    const start = performance.now();
    slider.set((Number(slider.get()) + step) % (slider.options.range.max + 1));
    await arrived;
    await new Promise(requestAnimationFrame);
    await new Promise(done => setTimeout(done));
    const milliseconds = performance.now() - start;
    canvas.drawImage = drawImage;
    do await new Promise(done => setTimeout(done, 25 + 17 * Math.random())); // out of step with the screen
    while (kernel.status !== "idle");
    return milliseconds;
}"""


def widgets_of(explorer: Explorer) -> dict[str, ipywidgets.Widget]:
    return {name: control.widget() for name, control in explorer.controls.items()}


def interact(explorer: Explorer) -> None:
    """An inline figure. It is laid out at each move, as a new one would be, but is spared the making of its axes."""
    set_matplotlib_formats("retina")
    explorer.figure.set(dpi=100, layout_engine="constrained")

    def show(**settings: Any) -> None:
        with explorer.drawn(**settings) as caption:
            display(explorer.figure)
        print(caption)

    ipywidgets.interact(show, **widgets_of(explorer))


def ipympl(explorer: Explorer) -> None:
    """A live canvas with its layout frozen. `draw` saves the extra trip to the browser that `draw_idle` makes."""
    from ipympl.backend_nbagg import Canvas, FigureManager  # this import switches pyplot's backend

    figure: Any = explorer.figure
    figure.dpi = figure._original_dpi = 100
    canvas, caption = Canvas(figure), ipywidgets.HTML()
    FigureManager(canvas, 0)

    def show(**settings: Any) -> None:
        on_show.close()  # the last frame stays until now, since the canvas may redraw at any time
        caption.value = on_show.enter_context(explorer.drawn(**settings))
        canvas.draw()

    on_show = ExitStack()
    on_show.enter_context(explorer.drawn())
    connect(explorer, show, canvas, caption)


def pixel(explorer: Explorer) -> None:
    """The trip to the kernel and back, with nothing computed and a picture of one pixel."""
    picture = ipywidgets.Image()

    def show(**settings: Any) -> None:
        png = io.BytesIO()
        Image.new("RGB", (1, 1), hash(str(settings)) % 2**24).save(png, "PNG")
        picture.value = png.getvalue()

    show()
    connect(explorer, show, picture)


def connect(explorer: Explorer, show: Callable[..., None], *outputs: ipywidgets.Widget) -> None:
    widgets = widgets_of(explorer)
    for widget in widgets.values():
        widget.observe(lambda _: show(**{name: widget.value for name, widget in widgets.items()}), "value")
    display(ipywidgets.VBox([*widgets.values(), *outputs]))


class Link:
    """A relay between the browser and our own server, which counts bytes both ways and can be slow."""

    def __init__(self, address: str) -> None:
        self.server_port, self.slow, self.bytes = urlsplit(address).port, False, 0
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        starting = asyncio.run_coroutine_threadsafe(asyncio.start_server(self.relay, "127.0.0.1"), self.loop)
        self.address = f"http://127.0.0.1:{starting.result().sockets[0].getsockname()[1]}/"

    async def relay(self, from_browser: Any, to_browser: Any) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server_port)
        await asyncio.gather(self.carry(from_browser, to_server), self.carry(from_server, to_browser))

    async def carry(self, reader: Any, writer: Any) -> None:
        arrival = 0.0
        while data := await reader.read(2**16):
            self.bytes += len(data)
            delay, duration = (ONE_WAY_SECONDS, len(data) / BYTES_PER_SECOND) if self.slow else (0, 1e-6)
            arrival = max(arrival, self.loop.time() + delay) + duration
            self.loop.call_at(arrival, writer.write, data)
        self.loop.call_later(1, writer.close)


def moves(cell: Locator, link: Link) -> Iterator[dict[str, float]]:
    cell.locator(".explorer-picture, img, canvas").first.evaluate("picture => picture.scrollIntoView({block: 'end'})")
    cell.page.wait_for_timeout(700)  # ipympl redraws when it learns the screen's density
    for column in "ms", "ms on the slow link":
        link.slow = "slow" in column
        for row in [0] * MOVES + [1] * MOVES:
            before = link.bytes
            yield {column: cell.evaluate(MOVE, [row, 1]), "kB a move": (link.bytes - before) / 1000}
    link.slow = False


def main() -> None:
    rows = []
    load = os.getloadavg()[0]
    with tempfile.TemporaryDirectory() as scratch, jupyter_lab(Path(scratch)) as lab:
        link = Link(lab.address)
        lab.address = link.address
        imports = f"import sys; sys.path.append({str(ROOT)!r})\nfrom tools.benchmarks import sliders"
        with lab.open(lab.write("timing", imports, "from helpers import explorers", ""), density=2) as notebook:
            notebook.run_all()
            for way, show in WAYS.items():
                for name in EXPLORERS:
                    cell = notebook.run_new_cell(f"{show}(explorers.{name}())", instead_of=2)
                    rows += [{"way": way} | move for move in moves(cell, link)]
    table = pd.DataFrame(rows).groupby("way", sort=False).median()
    print(f"{os.cpu_count()} cores, load average {load:.1f} at the start.\n")
    print("| Shown by | ms | Times ours | ms on the slow link | kB a move |\n| --- | --- | --- | --- | --- |")
    for name_of_way, (local, size, slow) in table[["ms", "kB a move", "ms on the slow link"]].iterrows():
        print(f"| {name_of_way} | {local:.0f} | {local / table['ms']['ours']:.1f} | {slow:.0f} | {size:.1f} |")


if __name__ == "__main__":
    main()
