"""Real servers for the widget, and a JupyterLab with one notebook whose only cell each test rewrites."""

import ast
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from textwrap import indent
from urllib.parse import urlsplit

import nbformat
import pytest
from nbformat import v4

START = """
import time
import ipywidgets, numpy as np
import cutline as cl
fraud = cl.examples.fraud()
"""
JUPYTER = "--no-browser --ServerApp.allow_root=True --ip=127.0.0.1 --ServerApp.port_retries=0"
QUIET = (
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --LabApp.news_url= "
    "--LabApp.extension_manager=readonly"
)
SERVERS = {  # The module to run with its options, and the notebook's address.
    "JupyterLab": (f"jupyterlab {JUPYTER} {QUIET} --expose-app-in-browser", "lab/tree/a.ipynb?token="),
    "Notebook": (f"notebook {JUPYTER} {QUIET} --expose-app-in-browser", "notebooks/a.ipynb?token="),
    "Notebook6": (f"notebook {JUPYTER.replace('ServerApp', 'NotebookApp')}", "notebooks/a.ipynb?token="),
    "Voila": ("voila a.ipynb --no-browser --Voila.ip=127.0.0.1 --token", "?token="),
    "marimo": ("marimo edit a.py --headless --skip-update-check --token-password-file=token", "?access_token="),
}
COLAB = Path(__file__).parents[3] / ".tools" / "colab" / "bin" / "python"  # Built by `make colab`.
PANEL = "window.jupyterapp?.shell.currentWidget"


class Notebook:
    def __init__(self, page, folder, explorer_in):
        self.page, self.folder, self.explorer_in = page, folder, explorer_in
        self.output = page.locator(".jp-Notebook .jp-OutputArea").first

    def account(self):
        """What the page, its console and its server say, to explain a failure."""
        said = [message.text for message in self.page.console_messages()] + list(map(str, self.page.page_errors()))
        parts = [self.page.inner_text("body"), "\n".join(said), (self.folder / "log.txt").read_text()]
        return "\n---\n".join(part[-1500:] for part in parts)

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, given]) => void await jupyterapp.commands.execute(name, given)", [name, arguments]
        )

    def wait_for_kernel(self):
        self.page.wait_for_function(f"() => {PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")

    def reload(self):
        """Saves the notebook and reloads the page, which keeps its kernel."""
        self.command("docmanager:save")
        self.page.reload()
        self.wait_for_kernel()

    def prepare(self):
        self.wait_for_kernel()
        self.python(after=START)

    @contextmanager
    def without_kernel(self):
        self.page.evaluate(f"{PANEL}.sessionContext.shutdown()")
        try:
            yield
        finally:
            self.page.evaluate(f"async () => void await {PANEL}.sessionContext.changeKernel({{name: 'python3'}})")
            self.prepare()

    def run(self, code):
        self.page.evaluate(f"code => {PANEL}.model.cells.get(0).sharedModel.setSource(code)", code)
        self.command("notebook:run-all-cells")
        assert not self.page.evaluate(f"{PANEL}.model.cells.get(0).outputs.toJSON().filter(output => output.evalue)")

    def show(self, code):
        """Runs the code as the notebook's cell, and returns the first explorer in its output."""
        self.run(code)
        return self.explorer_in(self.output)

    def python(self, expression="None", *, after=""):
        """The value of an expression in the kernel, after some statements."""
        reply = self.page.evaluate(
            f"async request => (await {PANEL}.sessionContext.session.kernel.requestExecute(request).done).content",
            {"code": after, "user_expressions": {"it": f"repr({expression})"}},
        )
        assert reply["status"] == "ok" and reply["user_expressions"]["it"]["status"] == "ok", reply
        return ast.literal_eval(ast.literal_eval(reply["user_expressions"]["it"]["data"]["text/plain"]))

    def wait_until(self, expression, value):
        self.eventually(lambda: self.python(expression), value)

    def eventually(self, read, value):
        """The page holds a change back until the kernel has taken the one before, so Python may be a moment behind."""
        for _ in range(300):
            if read() == value:
                return
            self.page.wait_for_timeout(100)
        assert read() == value


def write_notebook(folder, cells):
    """The same cells for Jupyter and for marimo, which is told to run them on opening."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(v4.new_notebook(cells=list(map(v4.new_code_cell, cells)), metadata=kernel), folder / "a.ipynb")
    functions = [f"@app.cell\ndef _():\n{indent(cell, '    ')}\n    return\n" for cell in cells]
    (folder / "a.py").write_text("\n".join(["import marimo\napp = marimo.App(width='medium')", *functions]))
    (folder / ".marimo.toml").write_text("[runtime]\nauto_instantiate = true\n[display]\ntheme = 'system'\n")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def served(host, folder):
    token, (command, path) = secrets.token_hex(), SERVERS[host]
    (folder / "token").write_text(token)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR", "XDG_STATE_HOME")
    for name in homes:
        (folder / name).mkdir()
    environment = os.environ | {name: str(folder / name) for name in homes} | {"JUPYTER_TOKEN": token}
    python = COLAB if host == "Notebook6" else sys.executable
    command, log = [python, "-m", *command.split(), f"--port={port}"], folder / "log.txt"
    with log.open("w") as out, subprocess.Popen(command, cwd=folder, env=environment, stdout=out, stderr=out) as server:
        try:
            while not listens(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/{path}{token}"
        finally:
            server.terminate()
            try:
                server.wait(30)
            except subprocess.TimeoutExpired:  # Jupyter's server sometimes hangs after it has stopped its kernels.
                server.kill()


@pytest.fixture(scope="session")
def open_notebook(browser, explorer_in, tmp_path_factory):
    """`with open_notebook(host, cells) as notebook` serves and opens one. Only Jupyter's own pages take commands."""

    @contextmanager
    def opened(host, cells):
        folder = tmp_path_factory.mktemp(host)
        write_notebook(folder, cells)
        with served(host, folder) as address, browser.new_context(viewport={"width": 1500, "height": 1500}) as context:
            context.set_default_timeout(120_000)
            context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", lambda route: route.abort())
            notebook = Notebook(context.new_page(), folder, explorer_in)
            notebook.page.goto(address)
            yield notebook

    return opened


@pytest.fixture(scope="module")
def notebook(open_notebook):
    with open_notebook("JupyterLab", [""]) as notebook:
        notebook.prepare()
        yield notebook


@pytest.fixture
def lab(notebook):
    errors = []

    def note(error):
        errors.append(error.stack)

    notebook.page.on("pageerror", note)
    yield notebook
    notebook.page.remove_listener("pageerror", note)
    assert not errors
