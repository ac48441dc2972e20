"""The only file that knows vl-convert. It draws in a thread of its own, while Python gets on with other work."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

import vl_convert

Spec = dict[str, Any]

_FIRST: Spec = {
    "data": {"values": [{"x": 0}]},
    "encoding": {"x": {"field": "x", "type": "quantitative"}},
    "layer": [{"mark": mark} for mark in ("point", "line", "rule", "text")],
}


def warm_up() -> ThreadPoolExecutor:
    """The drawing thread. Its first chart takes ten times as long as later ones, so it pays to ask for it early."""
    thread, process = _start()
    if process != os.getpid():  # vl-convert's own thread is not forked, and a request would wait for it for ever
        raise RuntimeError(
            "f1report cannot draw charts in a process that was forked after its parent drew one. Start workers with "
            "multiprocessing.get_context('spawn'), or save only .json, .md and .csv in them."
        )
    return thread


@cache
def _start() -> tuple[ThreadPoolExecutor, int]:
    """The drawing thread, and the id of the process that it runs in."""
    thread = ThreadPoolExecutor(1, "f1report-drawing")
    try:
        thread.submit(vl_convert.vegalite_to_svg, _FIRST, allowed_base_urls=[])
    except KeyboardInterrupt:  # a worker that is interrupted as it starts is never told to stop, and blocks the exit
        thread.shutdown(wait=False)
        raise
    return thread, os.getpid()


def svg(spec: Spec) -> Future[str]:
    # With no allowed URLs, nothing in a chart can make a request.
    return warm_up().submit(vl_convert.vegalite_to_svg, spec, allowed_base_urls=[])


def png(spec: Spec) -> bytes:
    return warm_up().submit(vl_convert.vegalite_to_png, spec, scale=2.5, allowed_base_urls=[]).result()
