"""A figure as SVG, drawn by matplotlib in layers, so that a move need only send what moves. picture.js shows them."""

import gzip
import io
import json
import re
from typing import Any

from matplotlib.artist import Artist, setp
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.transforms import Bbox

POINTS_PER_INCH = 72  # RendererSVG's unit
LEGEND_KEY_WIDTH = 23  # points, to the left of its label
SPARE_DIGITS = re.compile(r"(?<=\.\d)(?<!\D0\.\d)\d+")  # all decimals but the first, in numbers above 1


def pack(content: Any) -> bytes:
    """Gzipped JSON. Jupyter's socket does not compress, and nor does a folder on a disk."""
    return gzip.compress(json.dumps(content, ensure_ascii=False).encode(), compresslevel=6, mtime=0)


class Scene:
    """A panel's `fixed` artists are its background. The others are drawn in a layer under it, or one over it."""

    def __init__(self, figure: Any, fixed: set[Artist]) -> None:
        self.figure, self.fixed = figure, fixed
        self._backgrounds: dict[tuple, str] = {}
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # from now on, nothing may shift
        figure.set_dpi(POINTS_PER_INCH)
        setp(figure.axes, facecolor="none")
        self._svg(figure.legends)  # drawing a legend puts its entries in place
        labels = [{"box": self._box(text.get_window_extent()), "svg": self._svg([text])} for text in figure.texts]
        for legend in figure.legends:  # entry by entry, so that they can wrap on a phone
            for key, text in zip(legend.legend_handles, legend.texts, strict=True):
                extent = text.get_window_extent()
                extent = Bbox([extent.min - (LEGEND_KEY_WIDTH, 0), extent.max])
                labels.append({"box": self._box(extent), "svg": self._svg([key, text])})
        panels = [{"box": self._box(ax.get_tightbbox() or ax.bbox), "axes": self._box(ax.bbox)} for ax in figure.axes]
        self.layout = {"size": figure.bbox.size.tolist(), "labels": labels, "panels": panels}

    def layers(self) -> tuple[list[str], list[list[str]]]:
        """Each panel's background, and its two moving layers, as the figure stands."""
        backgrounds, layers = [], []
        for ax in self.figure.axes:
            moving: Any = [artist for artist in ax.get_children() if artist not in self.fixed]
            moving.sort(key=Artist.get_zorder)
            look = (ax, ax.viewLim.bounds, ax.get_xlabel(), ax.get_ylabel(), ax.get_title())
            if look not in self._backgrounds:
                setp(moving, animated=True)  # an `Axes` does not draw its animated artists
                self._backgrounds[look] = self._svg([ax])
                setp(moving, animated=False)
            backgrounds.append(self._backgrounds[look])
            under = [artist for artist in moving if artist.get_zorder() < 1]
            layers.append([self._svg(under), self._svg(moving[len(under) :])])
        return backgrounds, layers

    def _svg(self, artists: list[Artist]) -> str:
        if not artists:
            return ""
        text = io.StringIO()
        width, height = self.figure.bbox.size
        renderer = RendererSVG(width, height, text, metadata={"Date": None})
        for artist in artists:
            artist.draw(renderer)
        renderer.finalize()
        body = text.getvalue().partition("</defs>")[2].removesuffix("</svg>\n")
        return SPARE_DIGITS.sub("", " ".join(body.split()))

    def _box(self, extent: Bbox) -> list[float]:
        """Left, top, width and height, with y downward as in SVG."""
        return [round(side, 2) for side in (extent.x0, self.figure.bbox.height - extent.y1, *extent.size)]
