"""The only file that knows vl-convert. It draws in a thread of its own, while Python gets on with other work."""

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


@cache
def warm_up() -> ThreadPoolExecutor:
    """The first chart takes ten times as long as later ones, and does not hold the interpreter's lock."""
    thread = ThreadPoolExecutor(1, "f1report-drawing")
    try:
        thread.submit(vl_convert.vegalite_to_svg, _FIRST, allowed_base_urls=[])
    except KeyboardInterrupt:  # a worker that is interrupted as it starts is never told to stop, and blocks the exit
        thread.shutdown(wait=False)
        raise
    return thread


def svg(spec: Spec) -> Future[str]:
    # With no allowed URLs, nothing in a chart can make a request.
    return warm_up().submit(vl_convert.vegalite_to_svg, spec, allowed_base_urls=[])


def png(spec: Spec) -> bytes:
    return warm_up().submit(vl_convert.vegalite_to_png, spec, scale=2.5, allowed_base_urls=[]).result()
