"""Drive a notebook in real JupyterLab under headless Chromium, for tests and screenshots.

Needs Playwright and a Chromium or Chrome on the path. The server listens on loopback only, and
works on a copy of the notebook in a temporary folder, with settings of its own.
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nbformat

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
_SETTINGS = {
    # Every cell in the page, so that widgets below the fold can be found.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
# Resolves with the milliseconds from the next mouse release to a new picture, or to a map's move.
_STOPWATCH = """widget => {
    const [map, image] = [".wslab-map", "img"].map(name => widget.querySelector(name));
    window.wslabWait = new Promise(resolve => {
        document.addEventListener("mouseup", () => {
            const start = performance.now();
            const stop = () => requestAnimationFrame(() => resolve(performance.now() - start));
            if (map) new MutationObserver(() => map.matches(".moving") && stop())
                .observe(map, {attributeFilter: ["class"]});
            else image.addEventListener("load", stop, {once: true});
            setTimeout(() => resolve(null), 60000);
        }, {once: true, capture: true});
    });
}"""


def chromium() -> str | None:
    """The browser's path, or None if it or Playwright is not installed."""
    return (
        next(filter(None, map(shutil.which, _BROWSERS)), None) if find_spec("playwright") else None
    )


class Lab:
    """A notebook that is open in JupyterLab. `page` is Playwright's."""

    def __init__(self, page: Any, folder: Path, variables: Mapping[str, str]) -> None:
        self.page, self.folder = page, folder / "work"
        self._new_server = partial(_server, folder, variables)
        self.running = ExitStack()

    def start(self) -> None:
        """Open the notebook in a new server, after stopping any earlier one and its kernel."""
        self.page.goto("about:blank")
        self.running.close()
        address, token = self.running.enter_context(self._new_server())
        self.page.goto(f"{address}/lab/tree/notebook.ipynb?reset&token={token}")
        self.page.locator("#jp-main-statusbar", has_text="Idle").wait_for()

    def call(self, method: str) -> None:
        """Call a method of the notebook's panel, such as `context.save`, and wait for it."""
        self.page.evaluate(f"jupyterapp.shell.currentWidget.{method}().then(() => null)")

    def run_all(self, timeout: float = 600) -> None:
        """Run every cell, and raise if one of them fails."""
        self.page.evaluate(
            """seconds => Promise.race([
                jupyterapp.commands.execute("notebook:run-all-cells"),
                new Promise((_, fail) => setTimeout(() => fail("Timed out"), 1000 * seconds)),
            ]).then(() => null)""",
            timeout,
        )
        errors = self.page.evaluate(
            """() => jupyterapp.shell.currentWidget.model.toJSON().cells
                .flatMap(cell => cell.outputs ?? []).filter(out => out.output_type == "error")
                .map(out => `${out.ename}: ${out.evalue}`)"""
        )
        if errors:
            raise RuntimeError(f"A cell failed with {errors[0]}")
        self.settle()

    def settle(self) -> None:
        """Wait until the kernel is idle and no widget is busy."""
        for _ in range(2):
            self.page.wait_for_timeout(250)
            self.page.locator("#jp-main-statusbar", has_text="Idle").wait_for()
            self.page.wait_for_function("!document.querySelector('.wslab-busy, .moving')")

    def widgets(self) -> list[Any]:
        """A locator for each panel and explorer, from the top."""
        return list(self.page.locator(".wslab").all())

    def control(self, widget: Any, caption: str) -> Any:
        """The control of a widget that has this caption."""
        label = self.page.locator(f"label:text-is({json.dumps(caption)})")
        return widget.locator(".widget-inline-hbox", has=label).first

    def drag(self, widget: Any, caption: str, to: float) -> float:
        """Drag a slider to the share `to` of its track; return the seconds to the new picture."""
        slider = self.control(widget, caption)
        slider.scroll_into_view_if_needed()
        handle = slider.locator(".noUi-handle").bounding_box()
        track = slider.locator(".noUi-base").bounding_box()
        y = handle["y"] + handle["height"] / 2
        widget.evaluate(_STOPWATCH)
        self.page.mouse.move(handle["x"] + handle["width"] / 2, y)
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + to * track["width"], y, steps=10)
        self.page.mouse.up()
        waited = self.page.evaluate("window.wslabWait")
        if waited is None:
            raise TimeoutError(f"The picture did not change after {caption!r} was dragged.")
        return waited / 1000


@contextmanager
def open_notebook(
    notebook: Path | list[str], variables: Mapping[str, str] | None = None, width: int = 1400
) -> Iterator[Lab]:
    """Open a notebook file, or a list of code cells, with these extra environment variables."""
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "work").mkdir()
        if isinstance(notebook, Path):
            document = nbformat.read(notebook, as_version=4)
        else:
            document = nbformat.v4.new_notebook(
                cells=list(map(nbformat.v4.new_code_cell, notebook))
            )
        document.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(document, folder / "work" / "notebook.ipynb")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium(), args=_OFFLINE)
            page = browser.new_page(viewport={"width": width, "height": 1400})
            page.set_default_timeout(120_000)
            page.on("dialog", lambda dialog: dialog.accept())  # about leaving the page
            lab = Lab(page, folder, variables or {})
            with lab.running:
                lab.start()
                yield lab
            browser.close()


@contextmanager
def _server(folder: Path, variables: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name, values in _SETTINGS.items():
        path = folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(16)
    own = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = {
        **os.environ,
        **{name: str(folder / name.lower()) for name in own},
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "JUPYTER_TOKEN": token,
        "PYTHONPATH": str(Path(__file__).resolve().parents[1]),
        **variables,
    }
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
        *("--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"),
        *("--expose-app-in-browser", "--LabApp.extension_manager=readonly"),
    ]
    log = folder / "server.log"
    with log.open("wb") as stream:
        server = subprocess.Popen(
            command,
            cwd=folder / "work",
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
        )
    try:
        deadline = time.monotonic() + 90
        while not list((folder / "jupyter_runtime_dir").glob(f"jpserver-{server.pid}.json")):
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(errors='replace')}")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", token
    finally:
        server.terminate()
        try:
            server.wait(20)
        except subprocess.TimeoutExpired:
            server.kill()
