"""Getting figures and tables onto the page. Figures never pass through pyplot, so none is left open."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from helpers.plots.style import GREY, OFF_SCALE, styled

WIDTH = 8.4  # inches of 100 screen pixels: fits JupyterLab in a 1280-pixel window
DENSITY = 2  # picture pixels to one screen pixel


def panels(columns: int = 1, rows: int = 1, *, height: float | None = None, widths: Any = None) -> tuple[Figure, Any]:
    """A figure and its axes: one `Axes`, or a flat list of them."""
    size = (WIDTH if columns > 1 else 0.8 * WIDTH, height or 0.9 + 2.4 * rows)
    with styled():
        figure = Figure(figsize=size, dpi=100 * DENSITY, layout="constrained", facecolor="white")
        figure.subplots(rows, columns, width_ratios=widths)
    FigureCanvasAgg(figure)
    return figure, figure.axes if columns * rows > 1 else figure.axes[0]


def add_legend(figure: Figure, *, off_scale: bool = False) -> None:
    """One legend above all panels, where it covers no data."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
            entries.setdefault(label, handle)
    if entries.pop(OFF_SCALE, None) or off_scale:
        entries[OFF_SCALE] = Line2D([], [], color=GREY, marker="^", linestyle="")
    if entries:
        rows = np.ceil(sum(len(label) + 6 for label in entries) / (13 * figure.get_figwidth()))
        figure.legend(entries.values(), entries, loc="outside upper center", ncols=int(np.ceil(len(entries) / rows)))


def pixels(figure: Any) -> Image.Image:
    """Draw the figure as an image, whatever its dpi."""
    dpi, figure.dpi = figure.dpi, 100 * DENSITY
    figure.canvas.draw()
    figure.dpi = dpi
    return Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")


def picture_output(image: Image.Image, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata of a notebook output that shows the image."""
    png = io.BytesIO()
    image.save(png, "PNG")
    metadata = {"image/png": {"width": image.width // DENSITY, "alt": alt}}
    return {"image/png": png.getvalue(), "text/plain": alt}, metadata


@contextmanager
def figure(alt: str, columns: int = 1, rows: int = 1, **shape: Any) -> Iterator[Any]:
    """`with figure(alt) as ax:` gives axes, and shows them as the block ends. `alt` is for screen readers."""
    canvas, axes = panels(columns, rows, **shape)
    with styled():
        yield axes
        add_legend(canvas)
        data, metadata = picture_output(pixels(canvas), alt)
    display(data, metadata=metadata, raw=True)


def table(frame: pd.DataFrame, decimals: int = 3) -> None:
    """Show every row of a table, with fixed decimals and no minus sign on a zero."""
    text = frame.astype(object).map(lambda cell: f"{cell:z,.{decimals}f}" if isinstance(cell, float) else str(cell))
    text = text.mask(frame.isna().to_numpy(), "")
    display({"text/html": text.to_html(border=0), "text/plain": text.to_string()}, raw=True)
