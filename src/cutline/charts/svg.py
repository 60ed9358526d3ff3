"""Renders Vega-Lite to SVG with vl-convert, in a child process.

vl-convert starts a V8 engine, which hangs after a fork and aborts its process under `ulimit -v`. The engine takes a
second to start, so one child serves all of a process's charts. It is a plain subprocess because a daemonic pool worker
may not use `multiprocessing`.
"""

import atexit
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from cutline.errors import warn

TIMEOUT = 60.0  # Seconds for one chart.
SCRIPT = Path(__file__).with_name("svg_worker.py")


class RendererError(Exception):
    """The child process could not start, crashed or timed out."""


class InvalidSpecError(RendererError):
    """vl-convert refused the spec."""


class _Renderer:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.lock = threading.Lock()
        self.child: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if self.child is None or self.child.poll() is not None:
            self.stop()
            self.child = subprocess.Popen(
                [sys.executable, "-P", str(SCRIPT)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, filter(None, sys.path)))},
            )
        return self.child

    def ask(self, request: bytes) -> bytes:
        child = self.start()
        assert child.stdin and child.stdout
        timer = threading.Timer(TIMEOUT, child.kill)
        timer.start()
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(request)
                child.stdin.flush()
            answer = child.stdout.readline()
            if not answer.endswith(b"\n"):
                raise RendererError(f"vl-convert crashed or took over {TIMEOUT:g} s (exit status {child.wait()})")
            return answer
        finally:
            timer.cancel()
            timer.join()

    def stop(self) -> None:
        child, self.child = self.child, None
        if child:
            with suppress(BrokenPipeError), child:  # Leaving it closes the pipes and waits.
                child.kill()


_renderer = _Renderer()
atexit.register(_renderer.stop)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_renderer.reset)  # A forked process must not share its parent's pipes.


def start_renderer() -> None:
    """Let the engine start while this process does other work. If it cannot, `to_svg` will say so."""
    with _renderer.lock, suppress(OSError):
        _renderer.start()


def to_svg(spec: dict[str, Any]) -> str:
    request = f"{json.dumps(spec)}\n".encode()
    with _renderer.lock:
        try:
            answer = json.loads(_renderer.ask(request))
        except BaseException as error:
            _renderer.stop()  # After an interrupt, its next answer would belong to this chart.
            if isinstance(error, OSError | RuntimeError | ValueError):  # RuntimeError: no more threads are allowed.
                raise RendererError(f"vl-convert could not be run ({error})") from error
            raise
    if "error" in answer:
        raise InvalidSpecError(f"vl-convert refused a chart ({answer['error'].strip()})")
    return str(answer["svg"])


def warn_of_no_still_charts(document: str, error: RendererError) -> None:
    warn(
        f"The {document} has no still charts, which show only where scripts are blocked: {error}. "
        "If `ulimit -v` limits virtual memory here, lift that limit to get them."
    )
