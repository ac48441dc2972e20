"""The only file that knows vl-convert. `drawing` runs it as a program, with the folder that holds that library.

Each line of standard input is a format and a Vega-Lite spec, as JSON. Each gets a line of standard output, with the
image or the error. The program ends with its input.
"""

import json
import sys
from typing import Any

# The first chart takes ten times as long as later ones, so one is drawn before any is asked for.
_FIRST = {
    "data": {"values": [{"x": 0}]},
    "encoding": {"x": {"field": "x", "type": "quantitative"}},
    "layer": [{"mark": mark} for mark in ("point", "line", "rule", "text")],
}


def _reply(image_format: str, spec: dict[str, Any]) -> dict[str, str]:
    try:
        import vl_convert

        # With no allowed URLs, nothing in a chart can make a request.
        if image_format == "png":
            return {"image": vl_convert.vegalite_to_png(spec, scale=2.5, allowed_base_urls=[]).hex()}
        return {"image": vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])}
    except Exception as error:
        return {"error": repr(error)}


if __name__ == "__main__":
    sys.path.append(sys.argv[1])
    _reply("svg", _FIRST)
    for line in sys.stdin.buffer:
        print(json.dumps(_reply(*json.loads(line))), flush=True)
