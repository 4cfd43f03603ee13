"""Drive a real JupyterLab in a headless browser, for the browser tests and the slider benchmark."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Browser, Locator, Page, Playwright, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
IN_FIREFOX = os.environ.get("COURSE_BROWSER") == "firefox"
PATIENCE = 120_000  # ms
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}


class Notebook:
    """A notebook that is open in a tab, with its kernel."""

    def __init__(self, page: Page, path: Path) -> None:
        self.page, self.path = page, path
        self.cells = page.locator(".jp-Notebook .jp-Cell")
        self.explorers = self.cells.filter(has=page.locator(".explorer-board"))

    def command(self, name: str, **arguments: Any) -> None:
        """Do what a menu item does, and wait until it is done."""
        self.page.evaluate("async call => { await jupyterapp.commands.execute(...call) }", [name, arguments])

    def run_all(self) -> None:
        self.command("notebook:run-all-cells")
        self._settle()

    def run_new_cell(self, source: str, *, instead_of: int | None = None) -> Locator:
        """Run a new code cell, at the end or in the place of another."""
        count = self.page.evaluate("jupyterapp.shell.currentWidget.content.model.cells.length")  # the page can lag
        position = count if instead_of is None else instead_of
        self.page.evaluate(
            """([source, position]) => {
                const notebook = jupyterapp.shell.currentWidget.content, model = notebook.model.sharedModel;
                model.insertCell(position, {cell_type: "code", source});
                if (position + 1 < model.cells.length) model.deleteCell(position + 1);
                notebook.deselectAll();
                notebook.activeCellIndex = position;
            }""",
            [source, position],
        )
        self.command("notebook:run-cell")
        self._settle()
        return self.cells.nth(position)

    def _settle(self) -> None:
        errors = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()
        if errors:
            raise RuntimeError(f"{self.path.name} wrote errors or warnings: {errors}")
        expect(self.page.get_by_text("Loading widget...")).to_have_count(0, timeout=PATIENCE)

    def evaluate(self, expression: str) -> Any:
        """The value of a Python expression in the kernel, by way of JSON."""
        reply = self.page.evaluate(
            """async value => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                const reply = await kernel.requestExecute({code: "", silent: true, user_expressions: {value}}).done;
                return reply.content.user_expressions.value;
            }""",
            f"__import__('IPython').display.Pretty(__import__('json').dumps({expression}))",
        )
        if reply["status"] != "ok":
            raise RuntimeError(f"{expression} raised {reply['ename']}: {reply['evalue']}")
        return json.loads(reply["data"]["text/plain"])


class Lab:
    """A running JupyterLab. `folder` holds its scratch copy of the notebooks."""

    def __init__(self, browser: Browser, address: str, token: str, folder: Path) -> None:
        self.browser, self.address, self.token, self.folder = browser, address, token, folder

    def write(self, name: str, *sources: str) -> str:
        """Add a notebook with these code cells, and return its name."""
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / f"{name}.ipynb")
        return name

    @contextmanager
    def open(self, name: str, *, density: int = 1, touch: bool = False) -> Iterator[Notebook]:
        """Open the notebook whose name starts with `name`, in a 1280 × 720 window. Its kernel ends with the block."""
        (path,) = self.folder.glob(f"{name}*.ipynb")
        headers = {"Authorization": f"token {self.token}"}
        window: Any = {"width": 1280, "height": 720}
        with self.browser.new_context(viewport=window, device_scale_factor=density, has_touch=touch) as context:
            context.set_default_timeout(PATIENCE)
            page = context.new_page()
            page.goto(f"{self.address}lab/tree/notebooks/{path.name}?reset&token={self.token}")
            page.wait_for_function(
                "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
            )
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            try:
                yield Notebook(page, path)
            finally:
                page.close()
                for session in context.request.get(f"{self.address}api/sessions", headers=headers).json():
                    if session["name"] == path.name:
                        context.request.delete(f"{self.address}api/sessions/{session['id']}", headers=headers)


def launch(playwright: Playwright) -> Browser:
    """The system's own Chromium or Firefox, unable to look up any host."""
    name = "firefox-esr" if IN_FIREFOX else "chromium"
    program = shutil.which(name)
    if program is None:
        raise RuntimeError(f"There is no {name} on PATH: install it, for instance with `apt install {name}`.")
    if IN_FIREFOX:
        no_dns: Any = {"network.dns.disabled": True}
        screen: Any = os.environ | {"MOZ_HEADLESS_WIDTH": "1920", "MOZ_HEADLESS_HEIGHT": "1080"}  # for full screen
        return playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, firefox_user_prefs=no_dns, env=screen
        )
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return playwright.chromium.launch(executable_path=program, args=[offline])


@contextmanager
def jupyter_lab(scratch: Path) -> Iterator[Lab]:
    """Serve a copy of the course on loopback, with a token. Nothing outside `scratch` is written."""
    for name in ("notebooks", "data"):
        shutil.copytree(ROOT / name, scratch / "course" / name, ignore=shutil.ignore_patterns(".*"))
    for plugin, values in SETTINGS.items():
        file = scratch / f"JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    folders = {name: str(scratch / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")}
    environment = os.environ | folders | {"JUPYTER_TOKEN": secrets.token_hex()}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly", "--log-level=ERROR"]
    with subprocess.Popen(command, cwd=scratch / "course", env=environment) as server, sync_playwright() as playwright:
        try:
            browser = launch(playwright)
            address = _address(server, Path(folders["JUPYTER_RUNTIME_DIR"]))
            yield Lab(browser, address, environment["JUPYTER_TOKEN"], scratch / "course/notebooks")
        finally:
            server.terminate()


def _address(server: subprocess.Popen, runtime: Path) -> str:
    """Wait for the server to write down the port that it was given."""
    for _ in range(PATIENCE // 100):
        time.sleep(0.1)
        for file in runtime.glob("jpserver-*.json"):
            if text := file.read_text():
                return json.loads(text)["url"]
        if server.poll() is not None:
            break
    raise RuntimeError("JupyterLab did not start: see its messages above.")
