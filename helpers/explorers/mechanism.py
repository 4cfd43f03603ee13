"""An explorer: one figure, whose `draw` adds what moves. `vector` turns it into SVG, and `live` shows that."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import ipywidgets
from matplotlib.figure import Figure
from PIL import Image

from helpers.explorers.live import Board
from helpers.explorers.touch import Points
from helpers.explorers.vector import Scene
from helpers.plots.output import add_legend, pixels
from helpers.plots.style import short, styled


@dataclass(frozen=True)
class Control:
    """A setting and the values that it can take. Numbers get a slider, and words a row of buttons."""

    label: str
    values: Sequence[Any]
    default: Any

    @property
    def labels(self) -> list[str]:
        labels = [str(value) if isinstance(value, str | Integral) else short(value) for value in self.values]
        return labels if len(set(labels)) == len(labels) else [str(value) for value in self.values]

    def widget(self) -> ipywidgets.Widget:
        options = list(zip(self.labels, self.values, strict=True))
        kind = ipywidgets.ToggleButtons if isinstance(self.default, str) else ipywidgets.SelectionSlider
        return kind(options=options, value=self.default, description=self.label)


def decades(first: int, last: int, steps: tuple[float, ...] = (1, 2, 5)) -> list[float]:
    """Round numbers from 10^first to 10^last, about evenly spaced on a log scale."""
    return [float(f"{step}e{power}") for power in range(first, last) for step in steps] + [float(f"1e{last}")]


class Explorer:
    """A figure behind controls. `draw(**settings)` adds to the figure's axes and returns a caption in plain text.

    Whatever is on the axes beforehand is background. Whatever `draw` adds lasts for one frame.
    """

    points: Points | None = None  # those that a learner may change

    def __init__(self, figure: Figure, draw: Callable[..., str], alt: str, **controls: Control) -> None:
        self.figure, self.draw, self.alt, self.controls = figure, draw, alt, controls
        self.defaults = {name: control.default for name, control in controls.items()}
        self._fixed = {artist for ax in figure.axes for artist in ax.get_children()}
        with self.drawn():  # the first frame names the axes and fills the legend
            add_legend(figure, off_scale=True)
        with styled():
            self.scene = Scene(figure, self._fixed)

    @contextmanager
    def drawn(self, **settings: Any) -> Iterator[str]:
        """Within the block, the figure shows these settings, with defaults for the rest. Gives the caption."""
        try:
            with styled():
                yield self.draw(**self.defaults | settings)
        finally:
            for ax in self.figure.axes:
                for artist in set(ax.get_children()) - self._fixed:
                    artist.remove()

    def frame(self, **settings: Any) -> tuple[Image.Image, str]:
        """The picture and caption at these settings, with defaults for the rest."""
        with self.drawn(**settings) as caption:
            return pixels(self.figure), caption

    @cached_property
    def board(self) -> Board:
        return Board(self)

    def _ipython_display_(self) -> None:
        self.board.show()
