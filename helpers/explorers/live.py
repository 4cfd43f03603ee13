"""An explorer in a notebook: the widget that shows its frames, and the still copy that is saved in its place."""

import html
from contextlib import suppress
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display
from PIL.Image import Quantize

from helpers.explorers.vector import pack
from helpers.plots.output import picture_output
from helpers.saving import WIDGET_VIEW

NO_KERNEL = "A still picture. To move it, click this cell, choose Run → Run All Above Selected Cell, and then run it."
SAVED = {"explorer": True}  # the mark by which helpers.saving knows these outputs


def source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class Board(anywidget.AnyWidget):
    """The picture and caption. A trait is only sent when it changes, so the backgrounds seldom are."""

    _esm = source("picture.js") + source("live.js")
    _css = source("live.css")
    stage = traitlets.Bytes().tag(sync=True)
    backgrounds = traitlets.Bytes().tag(sync=True)
    frame = traitlets.Bytes().tag(sync=True)

    def __init__(self, explorer: Any) -> None:
        super().__init__(stage=pack(explorer.scene.layout | {"alt": explorer.alt}))
        self.explorer, self._frames_sent = explorer, 0
        self._nothing = ipywidgets.Box(layout={"display": "none"})
        self.on_msg(lambda _, message, buffers: self._obey(**message))
        self.widgets = {name: control.widget() for name, control in explorer.controls.items()}
        for widget in self.widgets.values():
            widget.observe(lambda _: self.refresh(), "value")

    @property
    def settings(self) -> dict[str, Any]:
        return {name: widget.value for name, widget in self.widgets.items()}

    def refresh(self) -> None:
        try:
            with self.explorer.drawn(**self.settings) as caption:
                self._publish(caption)
        except Exception as error:  # Jupyter hides a callback's exception, and the picture would just freeze
            self._publish(f"This setting could not be drawn. {type(error).__name__}: {error}")
            raise

    def _publish(self, caption: str) -> None:
        backgrounds, layers = self.explorer.scene.layers()
        labels = [self.explorer.controls[name].labels[widget.index] for name, widget in self.widgets.items()]
        self._frames_sent += 1  # live.js waits for an answer, even one that looks the same
        frame = {"layers": layers, "caption": caption, "labels": labels, "number": self._frames_sent}
        if points := self.explorer.points:
            frame["points"] = points.ax.transLimits.transform([row[:2] for row in points.rows]).round(3).tolist()
            frame["labelled"] = len(points.rows[0]) == 3
        with self.hold_sync():
            self.backgrounds, self.frame = pack(backgrounds), pack(frame)

    def _obey(self, action: str, **arguments: Any) -> None:
        """live.js asks for a new still once the controls are at rest, or for one of the methods of `Points`."""
        if action == "keep":
            self._display_still(update=True)
            return self.send("kept")
        if "place" in arguments:  # it comes as shares of the panel's width and height
            arguments["place"] = self.explorer.points.ax.transLimits.inverted().transform(arguments["place"]).tolist()
        with suppress(IndexError):  # a slider has just taken that point away
            getattr(self.explorer.points, action)(**arguments)
        self.refresh()

    def _display_still(self, update: bool) -> None:
        """Two outputs, for the picture and the caption. While there is a kernel, an empty widget shows instead."""
        image, caption = self.explorer.frame(**self.settings)
        image = image.quantize(64, Quantize.MEDIANCUT)  # a third of the bytes; the other methods spoil pale colours
        picture, metadata = picture_output(image, self.explorer.alt)
        view = {WIDGET_VIEW: self._nothing.get_view_spec()}
        display(picture | view, metadata=metadata | SAVED, raw=True, display_id=f"{self.model_id}-1", update=update)
        display(_paragraph(caption) | view, metadata=SAVED, raw=True, display_id=f"{self.model_id}-2", update=update)

    def show(self) -> None:
        self.refresh()
        controls = ipywidgets.Box(list(self.widgets.values())).add_class("explorer-controls")
        view = ipywidgets.VBox([controls, self]).add_class("explorer-board").get_view_spec()
        display(_paragraph(NO_KERNEL) | {WIDGET_VIEW: view}, metadata=SAVED, raw=True)
        self._display_still(update=False)


def _paragraph(text: str) -> dict[str, str]:
    paragraph = f'<p style="font-size: 14px; line-height: 1.5; margin: 0">{html.escape(text)}</p>'
    return {"text/html": paragraph, "text/plain": text}
