"""Runs, folds and the other ways in which a table stacks the same examples."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from f1report.text import plain
from tests.helpers import frame, refusal, write
from tests.reading.advice import predictions

TRUTH = [*"aabbab"]


def stacked(column, values, **columns):
    """Run number n gets its first n rows wrong."""
    answers = ([*"?" * number, *TRUTH[number:]] for number in range(len(values)))
    runs = (frame(TRUTH, pred, **{column: value}, **columns) for value, pred in zip(values, answers, strict=True))
    return pd.concat(runs, ignore_index=True)


def mistakes(found):
    return [(model.name, model.run, int((model.y_pred != model.rows.y_true).sum())) for model in found.models]


@pytest.mark.parametrize("column", ["seed", "Run", "repeat"])
def test_runs_are_found_by_name_and_share_their_rows(column):
    table = stacked(column, [10, 2, 1], id=[*"uvwxyz"]).sample(frac=1, random_state=0)
    found = predictions(table)
    assert mistakes(found) == [("model", "1", 2), ("model", "2", 1), ("model", "10", 0)]
    assert len({id(model.rows) for model in found.models}) == 1
    assert found.origins[0].columns["run"] == (column,)


def test_runs_with_no_ids_line_up_by_position():
    assert len(predictions(stacked("trial", [0, 1]), run="trial").models) == 2
    assert len(predictions(stacked("seed", [0, 1]), run="").models[0].y_pred) == 12
    answers = stacked("seed", [0, 1]).drop(columns="y_true")
    assert mistakes(predictions(answers, truth_file=pd.DataFrame({"y_true": TRUTH})))[1] == ("model", "1", 1)


def test_models_may_differ_in_their_number_of_runs():
    table = pd.concat([stacked("seed", [0, 1], model="old"), stacked("seed", [7], model="new")], ignore_index=True)
    assert mistakes(predictions(table)) == [("old", "0", 0), ("old", "1", 1), ("new", "7", 0)]


def test_the_runs_of_a_model_stand_together():
    table = stacked("seed", [0, 1]).rename(columns={"y_pred": "pred_old"}).assign(pred_new="a")
    found = predictions(table, name=["x", "y"], unpaired=True)
    assert [(model.name, model.run) for model in found.models] == [("x", "0"), ("x", "1"), ("y", "0"), ("y", "1")]
    assert found.models[0].rows is found.models[1].rows is not found.models[2].rows


def test_values_that_hold_other_examples():
    table = frame(TRUTH, TRUTH, seed=[0, 0, 1, 1, 1, 1])
    assert "--fold 'seed' --run=" in refusal(table)
    assert predictions(table, fold="seed", run="").models[0].folds.values == ("0", "1")
    found = predictions(table.rename(columns={"seed": "run"}))
    assert (len(found.models), "not used: 'run'" in plain(found.notes[0])) == (1, True)


def test_numbered_rows_show_that_a_column_called_run_is_a_feature():
    assert len(predictions(frame("aabb", "abab", id=range(4), run=[1, 2, 1, 2])).models) == 1


def test_runs_chosen_by_where_stay_runs():
    assert [model.run for model in predictions(stacked("seed", [0, 1, 2]), where=["seed=0", "seed=2"]).models] == [
        *"02"
    ]


def test_a_folder_or_a_list_of_runs():
    runs = [rows.drop(columns="seed") for _, rows in stacked("seed", [0, 1], id=range(6)).groupby("seed")]
    for number, rows in zip((10, 9), runs, strict=True):
        rows.to_csv(write(f"main/part-{number}.csv", ""), index=False)
    assert mistakes(predictions(Path("main"), run_files=True)) == [("main", "part-9", 1), ("main", "part-10", 0)]
    assert mistakes(predictions({"m": runs})) == [("m", "1", 0), ("m", "2", 1)]
    assert "--run-files" in refusal(Path("main"))
    assert "needs a folder" in refusal(Path("main/part-9.csv"), run_files=True)


def test_a_run_on_other_examples_stops():
    with pytest.raises(ValueError, match="other runs of 'm'"):
        predictions({"m": [frame("ab", "ab"), frame("ba", "ab")]})


def test_each_repeat_has_its_own_folds():
    table = stacked("repeat", [0, 1], id=range(6)).assign(fold=[0, 0, 0, 1, 1, 1, 0, 1, 0, 1, 0, 1])
    first, second = predictions(pd.concat([table[:6], table[:5:-1]])).models
    assert (first.folds.codes.tolist(), second.folds.codes.tolist()) == ([0, 0, 0, 1, 1, 1], [0, 1, 0, 1, 0, 1])


def test_tidymodels_and_caret():
    tuned = stacked(".config", ["Model1", "Model2"], id=["Fold1", "Fold2"] * 3, **{".row": range(1, 7)})
    found = predictions(tuned)
    assert [(model.name, model.folds.values) for model in found.models][1] == ("Model2", ("Fold1", "Fold2"))
    caret = stacked("mtry", [2, 4], rowIndex=range(1, 7), Resample=["Fold1", "Fold2"] * 3)
    assert "--model" in refusal(caret)
    assert len(predictions(caret, model="mtry").models) == 2
    shared = caret.assign(Resample=np.repeat(["Rep1", "Rep2"], 6))
    assert len(np.unique(predictions(shared).models[0].rows.groups)) == 6
