"""Training points that a learner can move, add, remove and relabel."""

import numpy as np
from matplotlib.axes import Axes

from helpers.datasets import Sample


class Points:
    """`rows` has each training point's place on `ax`, and then its label if it has one. Each sample keeps its edits."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self._samples: dict[bytes, list[list[float]]] = {}

    def edited(self, train: Sample) -> Sample:
        """Bring this sample into view, and return it with the changes made to it so far."""
        original = np.column_stack(train)
        self.rows = self._samples.setdefault(original.tobytes(), original.tolist())
        self.changed = self.rows != original.tolist()
        table = np.array(self.rows)
        return Sample(table[:, :2] if train.x.ndim == 2 else table[:, 0], table[:, -1])

    def move(self, index: int, place: list[float]) -> None:
        self.rows[index][:2] = place

    def add(self, place: list[float]) -> None:
        """A new point takes the label of its nearest neighbour."""
        nearest = min(self.rows, key=lambda row: np.hypot(*np.subtract(row[:2], place) / self.ax.viewLim.size))
        self.rows.append([*place, *nearest[2:]])

    def remove(self, index: int) -> None:
        if len(self.rows) > 2:  # the last two stay
            del self.rows[index]

    def flip(self, index: int) -> None:
        self.rows[index][2] = 1 - self.rows[index][2]

    def reset(self) -> None:
        self._samples.clear()
