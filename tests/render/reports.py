"""Reports of every shape, the extremes included. Each gives the inputs and the options."""

import numpy as np
import pandas as pd

from tests.helpers import AWKWARD, SAMPLES, TICKETS, TUMOURS, counted, frame, simulated


def _rare():
    random = np.random.default_rng(0)
    truth = np.arange(20_000) < 20
    odds = np.exp(3 * (3 * truth + random.normal(size=len(truth))) - 11.5)
    return pd.DataFrame({"y_true": truth.astype(int), "y_prob": odds / (1 + odds)})


def _label_sets():
    random, labels = np.random.default_rng(0), ["joy", "anger", "fear", "love"]
    truth = random.random((300, 4)) < 0.3
    scores = {
        name: 1 / (1 + np.exp(-skill * (2 * truth - 1) - random.normal(size=truth.shape)))
        for name, skill in (("old", 1), ("new", 1.5))
    }
    return {name: pd.DataFrame(s, columns=labels) for name, s in scores.items()}, {
        "truth_file": pd.DataFrame(truth, columns=labels)
    }


def _named(labels, **options):
    """The labels serve as classes, model names, segments and the title."""
    frames = [
        table.assign(site=table["y_pred"][::-1].to_numpy())
        for table in simulated(labels, 400, (0.6, 0.8), scores=True).values()
    ]
    return dict(zip(labels, frames, strict=False)), {"by": "site", "title": labels[0], **options}


LONG = [f"{word * 40:.70} number {n:02}" for n, word in enumerate(["WM", "a long name ", "x", "a long name "])]
REPORTS = {
    "cat detector": lambda: (SAMPLES / "cat_detector.csv", {}),
    "tickets": lambda: (
        TICKETS,
        {"by": ["channel", "region"], "fail_if_worse": True, "require": "f1[*]>=0.5", "examples": 3},
    ),
    "tumours": lambda: (TUMOURS, {"positive": "malignant", "beta": 2}),
    "by a score": lambda: (TUMOURS, {"metric": "log_loss"}),
    "perfect": lambda: (counted(("a", "a", 30), ("b", "b", 20), ("c", "c", 10)), {}),
    "useless": lambda: (counted((1, 0, 55), (0, 0, 945)).assign(y_prob=0.1), {}),
    "five rows": lambda: ([frame([1, 1, 0, 0, 0], [1, 0, 0, 0, 1]), frame([1, 1, 0, 0, 0], [1, 1, 0, 0, 1])], {}),
    "one row": lambda: (frame("a", "a"), {}),
    "no positives": lambda: (
        [frame([0] * 40, [0] * 40, site=[1, 2] * 20), frame([0] * 40, [0, None] * 20)],
        {"by": "site"},
    ),
    "rare positives": lambda: (_rare(), {}),
    "unpaired": lambda: (
        {
            "march": simulated([*"abc"], 300)["model 0"],
            "april": simulated([*"abd"], 200, [0.5], scores=True)["model 0"],
        },
        {},
    ),
    "twenty models": lambda: (simulated([*"abcd"], 600, np.linspace(0.6, 0.85, 20), scores=True), {}),
    "thousand classes": lambda: (simulated([f"class {n}" for n in range(1000)], 12_000, (0.7, 0.8)), {}),
    "label sets": _label_sets,
    "long labels": lambda: _named(LONG),
    "chinese and arabic": lambda: _named(
        ["退款与售后服务请求处理", "استرداد الأموال والمدفوعات", "配送问题", "تسجيل الدخول"]
    ),
    "awkward": lambda: _named(AWKWARD, examples=2, show="site", fail_if_worse=True, require="f1[*]>=0.99"),
}
