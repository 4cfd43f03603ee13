"""Build explorers just as their lessons do, and read what they plot."""

import gzip
import json
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
import numpy as np
from IPython.utils.capture import capture_output

from helpers.explorers.mechanism import Explorer
from tests.lessons.reading import FOLDER, NAMES

NOTEBOOKS = [FOLDER / f"{name}.ipynb" for name in NAMES]


def explorer_cells(path: Path | str) -> dict[str, int]:
    """The position of each cell that ends in an explorer, by the name of the function that it calls."""
    return {
        cell.source.splitlines()[-1].partition("(")[0].rpartition(".")[2]: position
        for position, cell in enumerate(nbformat.read(path, as_version=4).cells)
        for output in cell.get("outputs", [])
        if output.get("metadata", {}).get("explorer") and "image/png" in output.data
    }


def builder(path: Path | str, name: str) -> Callable[[], Explorer]:
    """Run a notebook quietly up to an explorer, and return a function that builds a new one at each call."""
    cells = nbformat.read(path, as_version=4).cells[: explorer_cells(path)[name] + 1]
    code, _, call = "\n".join(cell.source for cell in cells if cell.cell_type == "code").rpartition("\n")
    namespace: dict[str, Any] = {}
    with patch("helpers.plots.output.pixels"), capture_output():
        exec(code, namespace)
    return partial(eval, call, namespace)


LESSON_OF = {name: path for path in NOTEBOOKS for name in explorer_cells(path)}


@cache
def build(name: str) -> Any:
    return builder(LESSON_OF[name], name)


@cache
def built(name: str) -> Explorer:
    """One explorer for all the tests that leave it as they found it."""
    return build(name)()


def points_of(explorer: Any) -> np.ndarray:
    return np.array(explorer.points.rows)


def frame_of(board: Any) -> dict[str, Any]:
    """What a board last sent to the browser."""
    return json.loads(gzip.decompress(board.frame))


def plotted(explorer: Explorer, panel: int, **settings: Any) -> dict[str, np.ndarray]:
    """The points of the panel's lines at these settings, by label. Those with none go by marker or line style."""
    with explorer.drawn(**settings):
        return lines_of(explorer.figure.axes[panel])


def lines_of(ax: Any) -> dict[str, np.ndarray]:
    lines: dict[str, list] = {}
    for line in ax.lines:
        look = line.get_linestyle() if line.get_marker() in ("None", "") else line.get_marker()
        name = look if line.get_label()[:1] in "_" else line.get_label()
        lines.setdefault(name, []).append(line.get_xydata())
    return {name: np.vstack(pieces) for name, pieces in lines.items()}
