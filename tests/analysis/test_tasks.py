"""What entities, grades and ranked labels add to the analysis."""

import pandas as pd
import pytest

from tests.helpers import counted, frame, refusal, result, value


def tagged(*sentences):
    return pd.DataFrame([[side.split() for side in pair] for pair in sentences], columns=["y_true", "y_pred"])


def test_each_entity_mistake_has_one_kind():
    data = result(
        tagged(
            ("B-PER I-PER O B-PER", "B-PER I-PER O B-LOC"),
            ("B-LOC I-LOC I-LOC O", "B-LOC O B-LOC O"),
            ("B-LOC O O B-PER", "O B-PER O O"),
        )
    )
    (model,) = data["models"]
    assert model["entity_mistakes"] == {"wrong_type": 1, "wrong_boundary": 1, "missed": 2, "spurious": 1}
    assert {(cell["actual"], cell["predicted"]) for cell in model["confusion"]} == {("PER", "PER"), ("PER", "LOC")}
    assert model["classes"]["PER"]["tn"] is None


def test_a_tagger_that_finds_nothing_has_no_skill():
    assert result(tagged(*[("B-PER O", "O B-PER")] * 20))["decision"]["outcome"] == "none"


def test_the_sentence_is_the_unit():
    def width(entities_a_sentence):
        right = (" ".join(["B-PER", "O"] * entities_a_sentence),) * 2
        wrong = (right[0], " ".join(["O", "O"] * entities_a_sentence))
        recall = result(tagged(*[right] * 80, *[wrong] * 20))["models"][0]["metrics"]["micro_recall"]
        return recall["high"] - recall["low"]

    assert width(6) == pytest.approx(width(1), rel=0.05)


def test_near_misses_beat_far_ones_at_equal_accuracy():
    rows = [(grade, grade, grade, 40) for grade in range(1, 6)] + [(1, 5, 2, 20), (5, 1, 4, 20)]
    table = counted(*rows, columns=("y_true", "pred_far", "pred_near"))
    assert result(table, metric="accuracy")["comparisons"][0]["verdict"] == "unclear"
    assert result(table, order="1..5")["comparisons"][0]["verdict"] == "better"


def test_a_missing_grade_counts_as_the_furthest():
    data = result(frame([1, 2, 5, 4], [1, None, 5, 4]), order="1..5")
    assert value(data, "mean_absolute_error") == 3 / 4


def test_tied_scores_share_the_credit():
    table = pd.DataFrame({"y_true": [*"abc"], "prob_a": 0.5, "prob_b": 0.25, "prob_c": 0.25})
    assert value(result(table, top_k=2), "top_2_accuracy") == pytest.approx((1 + 0.5 + 0.5) / 3)


def test_top_k_needs_a_ranking():
    assert "ranked labels" in refusal(frame("ab", "ab"), top_k=2)
    assert "more than the 2 labels" in refusal(frame("abc", [["a", "b"], ["b", "a"], ["c", "a"]]), top_k=3)


def test_grades_are_compared_by_distance_and_have_skill_without_being_exact():
    rows = [(grade, grade, grade + 1 - 2 * (grade == 5), 30) for grade in range(1, 6)]
    rows += [(grade, 1 + 4 * (grade < 3), grade + 1 - 2 * (grade == 5), 50) for grade in range(1, 6)]
    data = result(counted(*rows, columns=("y_true", "pred_far", "pred_near")), order="1..5", fail_if_worse=True)
    assert data["models"][1]["has_skill"]
    assert {test["metric"] for test in data["comparisons"][0]["classes"].values()} == {"mean_absolute_error"}
    assert data["decision"]["outcome"] == "switch"


def test_rankings_that_differ_below_the_first_place_are_not_identical():
    table = pd.DataFrame({"y_true": [*"abc"] * 10, "pred_old": [["a", "b"]] * 30, "pred_new": [["a", "c"]] * 30})
    assert "identical" not in result(table, top_k=2)["verdict"]
