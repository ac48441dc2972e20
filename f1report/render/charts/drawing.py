"""Chart specs as images, drawn by a second process while this one gets on with other work.

A thread would not do. vl-convert holds the interpreter's lock as it starts and draws, which is half of a usual run, and
it hangs in a process that was forked after it started.
"""

import atexit
import importlib.util
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

Spec = dict[str, Any]


class _Renderer:
    """A running `drawing_process`, and the thread that talks to it."""

    def __init__(self) -> None:
        library = importlib.util.find_spec("vl_convert")
        if library is None or library.origin is None:
            raise ModuleNotFoundError("Charts need the package vl-convert-python.")
        program = Path(__file__).with_name("drawing_process.py")
        self.process = subprocess.Popen(
            # -S and -P: it imports the standard library and vl-convert, and nothing from the user's folders.
            [sys.executable, "-S", "-P", program, Path(library.origin).parents[1]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.thread = ThreadPoolExecutor(1, "f1report-drawing")

    def draw(self, image_format: str, spec: Spec) -> Future[str]:
        request = json.dumps([image_format, spec]).encode() + b"\n"
        try:
            return self.thread.submit(self._exchange, request)
        except KeyboardInterrupt:
            # A thread that is interrupted as it starts is never told to stop, and blocks the exit.
            self.thread.shutdown(wait=False)
            self.process.kill()
            raise

    def _exchange(self, request: bytes) -> str:
        assert self.process.stdin
        assert self.process.stdout
        try:
            self.process.stdin.write(request)
            self.process.stdin.flush()
            reply: dict[str, str] = json.loads(self.process.stdout.readline())
        except (OSError, ValueError):
            raise RuntimeError(f"The chart renderer stopped, with exit code {self.process.wait()}.") from None
        if "error" in reply:
            raise RuntimeError(f"The chart renderer failed: {reply['error']}")
        return reply["image"]


# By process id, since a forked child inherits its parent's entries and must not use them.
_renderers: dict[int, _Renderer] = {}
_locks: dict[int, threading.Lock] = {}


def warm_up() -> _Renderer:
    """This process's renderer. It takes a third of a second to start, so it pays to ask for it early."""
    owner = os.getpid()
    with _locks.setdefault(owner, threading.Lock()):
        # Interrupting a notebook also ends the renderer.
        if owner not in _renderers or _renderers[owner].process.poll() is not None:
            _renderers[owner] = _Renderer()
        return _renderers[owner]


@atexit.register
def _stop() -> None:
    if os.getpid() in _renderers:
        process = _renderers[os.getpid()].process
        process.kill()
        process.communicate()


def svg(spec: Spec) -> Future[str]:
    return warm_up().draw("svg", spec)


def png(spec: Spec) -> bytes:
    return bytes.fromhex(warm_up().draw("png", spec).result())
