"""Short ways to make inputs and to look at results."""

from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import f1report

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "sample_data"
TICKETS = [SAMPLES / "tickets/old.csv", SAMPLES / "tickets/new.csv"]
TUMOURS = [SAMPLES / f"tumours/{name}.csv" for name in ("tree", "forest", "linear")]
AWKWARD = [
    "<script>alert(1)</script>",
    "constructor",
    "@octocat #26 $x$",
    "a|b \\| `c` ``d``",
    "[link](https://example.com) **b**",
    "red\x1b[0m\x02\x03",
    "two\nlines",
    "猫 قطة",
    "=?utf-8?q?x=0ABcc:_a@example.com?=",
    "</details> {{ 7 * 7 }} p.q[0]",
]


def write(name, content):
    """In text, " / " separates lines."""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else (content.replace(" / ", "\n") + "\n").encode())
    return path


def _inputs(inputs):
    return [write(f"{'abcdef'[i]}.csv", one) if isinstance(one, str) else one for i, one in enumerate(inputs)]


def result(*inputs, **options):
    """The JSON for paths, frames, or the text of CSV files."""
    return f1report.evaluate(_inputs(inputs), **options).to_dict()


def refusal(*inputs, **options):
    with pytest.raises(f1report.InputError) as caught:
        f1report.evaluate(_inputs(inputs), **options)
    return str(caught.value)


def value(data, key, model=0):
    return data["models"][model]["metrics"][key]["value"]


def outcomes(data, model=0):
    """TP, FP and FN by class."""
    return {name: (c["tp"], c["fp"], c["fn"]) for name, c in data["models"][model]["classes"].items()}


def frame(truth, pred, **columns):
    return pd.DataFrame({"y_true": list(truth), "y_pred": list(pred), **columns})


def counted(*rows, columns=("y_true", "y_pred")):
    """A frame from rows that each end in how often they occur."""
    return pd.DataFrame([row[:-1] for row in rows for _ in range(row[-1])], columns=list(columns))


def simulated(classes, rows, recalls=(0.8,), scores=False, seed=0):
    """One frame per model, on the same rows."""
    random, names = np.random.default_rng(seed), np.array(classes, object)
    truth, frames = random.permutation(np.arange(rows) % len(names)), {}
    for number, recall in enumerate(recalls):
        pred = np.where(random.random(rows) < recall, truth, random.integers(len(names), size=rows))
        frames[f"model {number}"] = one = frame(names[truth], names[pred])
        if scores:
            odds = random.random((rows, len(names))) + np.eye(len(names))[pred] * len(names) * random.uniform(
                1, 3, (rows, 1)
            )
            one[[f"prob_{name}" for name in names]] = odds / odds.sum(axis=1, keepdims=True)
    return frames


def rendered(suffix, inputs, **options):
    f1report.evaluate(inputs, output=f"out{suffix}", **options)
    return Path(f"out{suffix}").read_bytes().decode()


class Page(HTMLParser):
    """The tags, ids, links and words of some HTML."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.ids, self.links, self._pieces = [], [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.append(tag)
        self.ids += [attributes["id"]] if "id" in attributes else []
        self.links += [attributes["href"]] if tag == "a" else []
        self._pieces.append("" if tag in ("bdi", "strong", "em", "a", "b", "code") else " ")

    def handle_data(self, data):
        self._pieces.append("" if self.lasttag == "style" else data)

    @property
    def text(self):
        return " ".join("".join(self._pieces).split())
