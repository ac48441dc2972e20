"""The only file that knows vl-convert. It draws in a thread of its own, while Python gets on with other work."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

import vl_convert

Spec = dict[str, Any]

_THREAD = ThreadPoolExecutor(1, "f1report-drawing")
_FIRST: Spec = {
    "data": {"values": [{"x": 0}]},
    "encoding": {"x": {"field": "x", "type": "quantitative"}},
    "layer": [{"mark": mark} for mark in ("point", "line", "rule", "text")],
}


@cache
def warm_up() -> None:
    """The first chart takes ten times as long as later ones, and does not hold the interpreter's lock."""
    svg(_FIRST)


def svg(spec: Spec) -> Future[str]:
    # With no allowed URLs, nothing in a chart can make a request.
    return _THREAD.submit(vl_convert.vegalite_to_svg, spec, allowed_base_urls=[])


def png(spec: Spec) -> bytes:
    return _THREAD.submit(vl_convert.vegalite_to_png, spec, scale=2.5, allowed_base_urls=[]).result()
