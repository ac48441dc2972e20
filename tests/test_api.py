import json
import socket
from pathlib import Path

import altair as alt
import pandas as pd
import pyarrow as pa
import pytest

import f1report
from tests.helpers import TICKETS, frame, refusal, rendered, result, value, write


def names(inputs, **options):
    return [model["name"] for model in f1report.evaluate(inputs, **options).to_dict()["models"]]


def test_paths_frames_lists_and_dicts():
    table = pd.read_csv(TICKETS[0])
    assert names(str(TICKETS[0])) == ["old"]
    assert names(table) == names(pa.table(table)) == ["model"]
    assert names([table, TICKETS[1]]) == ["model 1", "new"]
    assert names({"a": table, "b": TICKETS[1]}) == names(TICKETS, name=["a", "b"]) == ["a", "b"]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["a/p.csv", "b/p.csv"], ["a", "b"]),
        (["runs/a/out/p.csv", "runs/b/out/p.csv", "q.csv"], ["a", "b", "q"]),
        (["home/kim/a/p.csv", "data/b/p.csv"], ["a", "b"]),
        (["p.csv", "p.txt"], ["p.csv", "p.txt"]),
        (["p.csv", "new/p.csv"], ["p", "new"]),
    ],
)
def test_names_are_the_part_of_the_path_that_differs(paths, expected):
    assert names([write(path, "y_true,y_pred / a,a") for path in paths]) == expected


def test_keywords_take_python_values():
    table = frame([0, 1, 1], [0, 1, 0], fold=[1, 1, 2])
    assert value(result(table, positive=0, where={"fold": 1}, by="fold", exclude_class=1), "f1") == 1


def test_to_dict_is_the_json():
    report = f1report.evaluate(TICKETS, positive="refunds", by="channel", examples=2, require="f1>=0.9")
    report.save("deep/er/a.json")
    assert json.loads(Path("deep/er/a.json").read_bytes()) == report.to_dict()
    assert not report.passed


def test_the_callers_frames_and_altair_settings_are_left_alone():
    table = pd.read_csv(TICKETS[0])
    before, plain = table.copy(), rendered(".html", table)
    with alt.theme.enable("dark"), alt.data_transformers.enable("json"):
        assert rendered(".html", table) == plain
        assert (alt.theme.active, alt.data_transformers.active) == ("dark", "json")
    pd.testing.assert_frame_equal(table, before)


def test_no_socket_is_opened(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    assert "cid:" in rendered(".eml", TICKETS)
    assert "no such file" in refusal(Path("https://example.invalid/a.csv"))


@pytest.mark.parametrize(
    ("inputs", "options", "words"),
    [
        ([], {}, "at least one"),
        ([[1, 0]], {}, "DataFrame"),
        (TICKETS, {"name": "one"}, "1 time for 2 models"),
        ([TICKETS[0]] * 2, {}, "--name"),
        (TICKETS, {"beta": 0}, "--beta"),
        (TICKETS, {"show": "channel"}, "--examples"),
        (TICKETS, {"report_url": "javascript:alert(1)"}, "https://"),
        (TICKETS, {"encoding": "klingon"}, "--encoding"),
        (TICKETS, {"output": "a.pdf"}, "print the HTML"),
    ],
)
def test_bad_options(inputs, options, words):
    assert words in refusal(*inputs, **options)
