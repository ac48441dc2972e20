"""What transformers pipelines return, however it was saved."""

import json
from pathlib import Path

import pandas as pd
import pytest

from tests.helpers import refusal, result, value, write

RANKED = [
    sorted([{"label": "LABEL_0", "score": 1 - s}, {"label": "LABEL_1", "score": s}], key=lambda one: -one["score"])
    for s in (0.2, 0.4, 0.9)
]
ZERO_SHOT = [
    {"sequence": "it's", "labels": [one["label"] for one in row], "scores": [one["score"] for one in row]}
    for row in RANKED
]
SHAPES = {
    "top label": [row[0] for row in RANKED],
    "every label": RANKED,
    "top_k=1": [row[:1] for row in RANKED],
    "top label in a column": [{"text": "x", "prediction": row[0]} for row in RANKED],
    "every label in a column": [{"text": "x", "out": row} for row in RANKED],
    "zero-shot": ZERO_SHOT,
    "zero-shot in a column": [{"out": row} for row in ZERO_SHOT],
    "zero-shot without its text": [{"labels": row["labels"], "scores": row["scores"]} for row in ZERO_SHOT],
}


def through_arrow(records, path):
    """Lists come back from Arrow as NumPy arrays, which print without commas."""
    pd.DataFrame(records).rename(columns=str).to_parquet("between.parquet")
    pd.read_parquet("between.parquet").to_csv(path)


SAVES = {
    "a.json": lambda records, path: write(path, json.dumps(records)),
    "a.jsonl": lambda records, path: write(path, " / ".join(map(json.dumps, records))),
    "a.csv": lambda records, path: pd.DataFrame(records).to_csv(path),
    "no_index.csv": lambda records, path: pd.DataFrame(records).to_csv(path, index=False),
    "a.xlsx": lambda records, path: pd.DataFrame(records).to_excel(path),
    "a.parquet": lambda records, path: pd.DataFrame(records).rename(columns=str).to_parquet(path),
}


def check(source):
    data = result(source, truth_file=write("t.txt", "0 / 1 / 1"))
    assert (value(data, "recall"), value(data, "brier")) == (0.5, pytest.approx((0.04 + 0.36 + 0.01) / 3))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", SAVES)
def test_every_shape_in_every_file(shape, name):
    SAVES[name](SHAPES[shape], name)
    check(Path(name))


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_in_a_frame(shape):
    check(pd.DataFrame(SHAPES[shape]))


@pytest.mark.parametrize("shape", ["every label in a column", "zero-shot"])
def test_lists_that_numpy_printed(shape):
    through_arrow(SHAPES[shape], "a.csv")
    check(Path("a.csv"))


def test_a_column_for_each_model():
    pd.DataFrame({"y_true": [0, 0, 1], "old": RANKED[::-1], "new": RANKED}).to_csv("a.csv")
    data = result(Path("a.csv"), pred=["old", "new"])
    assert (value(data, "accuracy", 0), value(data, "accuracy", 1)) == (1 / 3, 1)


def test_true_sets_beside_scores_are_no_ranking():
    data = result(pd.DataFrame({"labels": [[0, 1], [1]], "scores": [[0.9, 0.8], [0.6, 0.7]]}))
    assert (data["task"], value(data, "subset_accuracy")) == ("multilabel", 0.5)


def test_a_label_that_only_late_rows_score():
    late = [{"label": "LABEL_2", "score": 0.7}, {"label": "LABEL_0", "score": 0.2}]
    assert "'LABEL_2'" in refusal(pd.DataFrame({"y_true": [0, 1, 2] * 400, "out": [*RANKED * 399, *[late] * 3]}))


def test_the_logit_of_the_winning_label_ranks_no_class():
    table = pd.DataFrame({"y_true": [0, 1, 1, 0], "label": [0, 1, 0, 1], "score": [4.7, 4.6, 1.2, 2.5]})
    assert "roc_auc" not in result(table)["models"][0]["metrics"]


def test_json_in_a_cell():
    answers = [json.dumps({"label": label, "score": 0.9, "note": None}) for label in "ab"]
    assert value(result(pd.DataFrame({"y_true": [*"ab"], "prediction": answers})), "accuracy") == 1


def test_output_beside_the_answers_is_left_alone():
    table = pd.DataFrame({"y_true": [0, 1, 1], "y_pred": [0, 1, 1], "raw": map(str, RANKED)})
    assert value(result(table, examples=1, show="raw"), "accuracy") == 1
    assert value(result(table, pred="raw"), "accuracy") == 2 / 3
