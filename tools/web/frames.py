"""Runs in a notebook's kernel: renders every setting of each explorer, and shows it as HTML that plays the frames.

The frames are the notebook's own SVG layers. They are stored in blocks of neighbouring settings, which compress well
together. A block is a script, because a page that is opened from a folder may load nothing else.
"""

import base64
import itertools
import json
import math
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from IPython.display import HTML, display

from helpers.explorers.live import source
from helpers.explorers.mechanism import Control, Explorer, decades
from helpers.explorers.vector import pack
from helpers.plots.output import DENSITY

MOST_FRAMES = 7000  # for one explorer; past this, its last controls are held at their defaults
DRAG_BYTES = 170_000  # for a drag from end to end, as estimated from one block; the tests allow 300 kB
# The playgrounds have millions of settings. These are enough for the teaching guide's demonstration.
PLAYGROUNDS: list[dict[str, Sequence[Any]]] = [
    {
        "degree": [*range(10), 15],
        "lam": decades(-12, 3, (1,)),
        "m": (10, 20, 100),
        "noise": (0.1,),
        "penalty": ("none", "ridge", "lasso"),
        "truth": ("sine",),
        "sample": range(618, 622),
    },
    {"lam": decades(-6, 2, (1,)), "m": (100, 200), "noise": (0.1,), "sample": (618,)},
]
Position = tuple[int, ...]  # an index into each control's values


def grid(explorer: Explorer, only: dict[str, Sequence[Any]]) -> dict[str, Control]:
    """The controls, with the values that the web edition has."""
    controls = {}
    frames = 1
    for name, control in explorer.controls.items():
        values = [value for value in control.values if value in only.get(name, [value]) or value == control.default]
        if frames * len(values) > MOST_FRAMES:
            values = [control.default]
        frames *= len(values)
        controls[name] = Control(control.label, values, control.default)
    return controls


def render(explorer: Explorer, controls: dict[str, Control]) -> tuple[dict[Position, Any], list[str]]:
    """Every frame, and the backgrounds that they refer to by number."""
    frames = {}
    numbers: dict[str, int] = {}
    for position in itertools.product(*(range(len(control.values)) for control in controls.values())):
        settings = {name: controls[name].values[i] for name, i in zip(controls, position, strict=True)}
        with explorer.drawn(**settings) as caption:
            backgrounds, layers = explorer.scene.layers()
        used = [numbers.setdefault(background, len(numbers)) for background in backgrounds]
        frames[position] = {"backgrounds": used, "layers": layers, "caption": caption}
    return frames, list(numbers)


def encode(content: Any) -> str:
    return base64.b64encode(pack(content)).decode()


def key(position: Sequence[int]) -> str:
    return "-".join(map(str, position))


def blocks(frames: dict[Position, Any], shape: list[int]) -> dict[str, dict[str, Any]]:
    grouped: dict[str, dict[str, Any]] = defaultdict(dict)
    for position, frame in frames.items():
        grouped[key([i // side for i, side in zip(position, shape, strict=True)])][key(position)] = frame
    return grouped


def block_shape(frames: dict[Position, Any], lengths: list[int]) -> list[int]:
    """The largest blocks with which a drag stays within its bytes. Each slider is cut into the same number of them."""
    for cuts in range(4, max(lengths, default=0)):
        shape = [math.ceil(length / cuts) for length in lengths]
        samples = list(blocks(frames, shape).values())
        samples = samples[:: math.ceil(len(samples) / 7)]
        if cuts * max(len(encode(block)) for block in samples) < DRAG_BYTES:
            return shape
    return [1] * len(lengths)


def control_html(control: Control, name: str) -> str:
    """It stays disabled until the player has started, so that it cannot disagree with the picture."""
    label, chosen = escape(control.label), list(control.values).index(control.default)
    if isinstance(control.default, str):
        radio = f'<input type="radio" name="{name}" autocomplete="off" disabled'
        choices = "".join(
            f'<label>{radio} value="{i}"{" checked" if i == chosen else ""}>{escape(text)}</label>'
            for i, text in enumerate(control.labels)
        )
        return f'<div role="radiogroup" aria-label="{label}"><span>{label}</span><span>{choices}</span></div>'
    slider = f'type="range" max="{len(control.values) - 1}" value="{chosen}" aria-label="{label}" autocomplete="off"'
    readout = f'<span aria-hidden="true">{escape(control.labels[chosen])}</span>'
    return f'<div><span>{label}</span><span class="track"><input {slider} disabled></span>{readout}</div>'


def needs_notebook(explorer: Explorer, controls: dict[str, Control], notebook_url: str) -> str:
    missing = []
    if explorer.points:
        missing.append("drag, add or remove points")
    fewer = [control.label for name, control in controls.items() if control.labels != explorer.controls[name].labels]
    if fewer:
        missing.append(f"have every value of {', '.join(fewer)}")
    link = f'<a href="{escape(notebook_url)}">use the notebook</a>'
    return f'<p class="held">To {escape(", or to ".join(missing))}, {link}.</p>' if missing else ""


def embed(explorer: Explorer, folder: Path, url: str, notebook_url: str, only: dict | None = None) -> str:
    """Write the frames into `folder`, and return HTML for a page from which that folder is at `url`."""
    controls = grid(explorer, only or {})
    moving = {name: control for name, control in controls.items() if len(control.values) > 1}
    frames, backgrounds = render(explorer, moving)
    shape = block_shape(frames, [len(control.values) for control in moving.values()])
    folder.mkdir(parents=True)
    for name, block in blocks(frames, shape).items():
        (folder / f"{name}.js").write_text(f'document.currentScript.block = "{encode(block)}";\n')

    stage = encode(explorer.scene.layout | {"alt": explorer.alt, "backgrounds": backgrounds})
    arguments = json.dumps({"stage": stage, "shape": shape, "labels": [control.labels for control in moving.values()]})
    player = source("picture.js") + Path(__file__).with_name("player.js").read_text(encoding="utf-8")
    script = f"(() => {{\n{player}\nplay(document.currentScript, {arguments});\n}})();\n"
    (folder / "index.js").write_text("\ufeff" + script, encoding="utf-8")  # the mark tells any page its encoding

    image, caption = explorer.frame()
    image.save(folder / "still.webp", quality=45)
    size = f'width="{image.width // DENSITY}" height="{image.height // DENSITY}"'
    style = " ".join(Path(__file__).with_name("player.css").read_text(encoding="utf-8").split())
    rows = "".join(control_html(control, f"{url}/{name}") for name, control in moving.items())
    return (
        f'<div class="explorer" aria-busy="true"><style>{style}</style><div class="controls">{rows}</div>'
        f'<div class="picture"><img src="{url}/still.webp" alt="{escape(explorer.alt)}" {size} loading="lazy">'
        f'<p class="notice" role="status">Loading…</p></div><p class="numbers" aria-live="polite">{escape(caption)}</p>'
        f'{needs_notebook(explorer, controls, notebook_url)}<script async src="{url}/index.js"></script></div>'
    )


def record(site: str, notebook: str, notebook_url: str = "#get-the-notebook") -> None:
    """From now on, an explorer that is displayed is rendered for a page one level below the site's top."""
    numbers = itertools.count(1)
    limits = iter(PLAYGROUNDS if notebook == "playground" else [])

    def show(explorer: Explorer) -> None:
        folder = f"frames/{notebook}/{next(numbers)}"
        display(HTML(embed(explorer, Path(site, folder), f"../{folder}", notebook_url, next(limits, None))))

    Explorer._ipython_display_ = show  # type: ignore[method-assign, assignment]
