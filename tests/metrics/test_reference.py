"""Every metric against scikit-learn. A new metric needs a line here."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics as sk

from f1report.metrics import METRICS
from tests.helpers import frame, result

BETA = 2.0
PER_CLASS = {
    "precision": sk.precision_score,
    "recall": sk.recall_score,
    "f1": sk.f1_score,
    "fbeta": partial(sk.fbeta_score, beta=BETA),
}


def averaged(score, average):
    return lambda t, p, held, positive: score(t, p, labels=held, average=average, zero_division=0)


def of_positive(score):
    return lambda t, p, held, positive: score(t, p, labels=[positive], average="macro", zero_division=0)


FROM_LABELS = {
    **{key: of_positive(score) for key, score in PER_CLASS.items()},
    **{
        f"{a}_{key}": averaged(PER_CLASS[key], a)
        for a in ("macro", "micro", "weighted")
        for key in ("precision", "recall", "f1")
    },
    "macro_fbeta": averaged(PER_CLASS["fbeta"], "macro"),
    "specificity": lambda t, p, held, positive: sk.recall_score(t != positive, p != positive, zero_division=0),
    "accuracy": lambda t, p, *_: sk.accuracy_score(t, p),
    "balanced_accuracy": lambda t, p, *_: sk.balanced_accuracy_score(t, p),
    "mcc": lambda t, p, *_: sk.matthews_corrcoef(t, p),
    "kappa": lambda t, p, *_: sk.cohen_kappa_score(t, p),
    "answered": lambda t, p, *_: np.isin(p, t).mean(),
    "subset_accuracy": lambda t, p, *_: sk.accuracy_score(t, p),
    "hamming_loss": lambda t, p, *_: sk.hamming_loss(t, p),
    "samples_f1": averaged(sk.f1_score, "samples"),
}


def ece(happened, stated):
    bins = pd.DataFrame({"gap": stated - happened, "bin": np.minimum(np.floor(np.round(stated * 10, 9)), 9)})
    return bins.groupby("bin")["gap"].sum().abs().sum() / len(stated)


# Each takes flags and probabilities: one column for a positive class, else one per class.
FROM_SCORES = {
    "roc_auc": sk.roc_auc_score,
    "average_precision": sk.average_precision_score,
    "log_loss": lambda t, s: sk.log_loss(t if t.ndim == 1 else t.argmax(axis=1), s),
    "brier": lambda t, s: sk.brier_score_loss(t if t.ndim == 1 else t.argmax(axis=1), s),
    "ece": lambda t, s: ece(t, s) if t.ndim == 1 else ece(t.argmax(axis=1) == s.argmax(axis=1), s.max(axis=1)),
}


def test_every_metric_has_a_reference():
    assert set(METRICS) == {*FROM_LABELS, *FROM_SCORES}


def assert_agrees(found, references, *arguments):
    """Where scikit-learn puts 0 for a zero denominator, f1report says undefined."""
    keys = found.keys() & references.keys()
    assert keys
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for key in keys:
            value, low, high = found[key].values()
            assert (value or 0) == pytest.approx(np.nan_to_num(references[key](*arguments)), abs=1e-9), key
            assert low is None or METRICS[key].range[0] <= low <= value <= high <= METRICS[key].range[1], key


@st.composite
def labelled(draw):
    classes = list("abcde"[: draw(st.integers(2, 5))])
    rows = draw(st.lists(st.tuples(st.sampled_from(classes), st.sampled_from([*classes, "junk"])), max_size=40))
    truth, pred = map(np.array, zip(*rows, *((c, draw(st.sampled_from(classes))) for c in classes), strict=True))
    return classes, truth, pred


@given(labelled(), st.booleans())
def test_one_label_a_row(data, exclude):
    classes, truth, pred = data
    found = result(frame(truth, pred), positive="b", beta=BETA, exclude_class=["a"] * exclude)["models"][0]
    assert_agrees(found["metrics"], FROM_LABELS, truth, pred, classes[exclude:], "b")
    for name, own in found["classes"].items():
        assert_agrees(own, {key: FROM_LABELS[key] for key in PER_CLASS}, truth, pred, None, name)
        matrix = sk.multilabel_confusion_matrix(truth, pred, labels=[name])
        assert [own[key] for key in ("tn", "fp", "fn", "tp")] == matrix.ravel().tolist()


@given(labelled(), st.randoms())
def test_each_segment_is_scored_on_the_classes_it_holds(data, random):
    _, truth, pred = data
    site = np.array([random.choice("xyz") for _ in truth])
    references = {key: FROM_LABELS[key] for key in FROM_LABELS if key != "answered"}
    for name, segment in result(frame(truth, pred, site=site), by="site")["models"][0]["segments"]["site"].items():
        own = site == name
        assert_agrees(segment["metrics"], references, truth[own], pred[own], np.unique(truth[own]), None)


@given(st.integers(0, 10**6), st.integers(2, 30), st.integers(2, 5))
def test_label_sets(seed, rows, labels):
    truth, pred = np.random.default_rng(seed).random((2, rows, labels)) < 0.4
    assume(truth.any())
    names = list("abcde"[:labels])
    columns = pd.DataFrame(
        np.hstack([truth, pred]).astype(int), columns=[f"{s}_{n}" for s in ("true", "pred") for n in names]
    )
    found = result(columns, multilabel=True, beta=BETA)["models"][0]["metrics"]
    samples_f1 = {"samples_f1": found.pop("samples_f1")}
    assert_agrees(found, FROM_LABELS, truth, pred, np.flatnonzero(truth.any(axis=0)), None)
    assert_agrees(samples_f1, FROM_LABELS, truth, pred, None, None)


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 20)), max_size=40))
def test_a_lone_score_with_ties(rows):
    truth, score = map(np.array, zip(*rows, (True, 13), (False, 7), strict=True))
    found = result(pd.DataFrame({"y_true": truth.astype(int), "y_prob": score / 20}))["models"][0]["metrics"]
    assert found.keys() >= FROM_SCORES.keys()
    assert_agrees(found, FROM_SCORES, truth, score / 20)


@given(st.integers(0, 10**6), st.integers(3, 5), st.sampled_from(["prob", "logit"]))
def test_a_score_per_class_with_ties(seed, classes, kind):
    random = np.random.default_rng(seed)
    truth = np.append(np.arange(classes), random.integers(classes, size=25))
    logits = random.normal(size=(6, classes))[random.integers(6, size=len(truth))] * 2
    stated = softmax(logits, axis=1)
    columns = pd.DataFrame(stated if kind == "prob" else logits).add_prefix(f"{kind}_").assign(y_true=truth)
    found = result(columns)["models"][0]["metrics"]
    assert found.keys() >= FROM_SCORES.keys()
    assert_agrees(found, FROM_SCORES, np.eye(classes, dtype=bool)[truth], stated)


def test_a_score_per_label():
    random = np.random.default_rng(0)
    truth, stated = random.random((60, 3)) < 0.4, random.random((60, 3)).round(1)
    found = result(pd.DataFrame(stated, columns=[*"abc"]), truth_file=pd.DataFrame(truth, columns=[*"abc"]))
    metrics = found["models"][0]["metrics"]
    assert_agrees(metrics, {key: FROM_SCORES[key] for key in ("roc_auc", "average_precision")}, truth, stated)
    assert_agrees(
        metrics, {key: FROM_SCORES[key] for key in ("log_loss", "brier", "ece")}, truth.ravel(), stated.ravel()
    )
    assert_agrees(metrics, FROM_LABELS, truth, stated >= 0.5, None, None)


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 9), st.integers(0, 6)), max_size=15))
def test_counts_equal_their_rows_written_out(rows):
    table = pd.DataFrame([*rows, (True, 7, 3), (False, 2, 3)], columns=["y_true", "y_prob", "n"])
    table["y_prob"] /= 10
    short = result(table, count="n")["models"][0]["metrics"]
    long = result(table.loc[table.index.repeat(table["n"]), ["y_true", "y_prob"]])["models"][0]["metrics"]
    for key, estimate in long.items():
        assert short[key] == pytest.approx(estimate, abs=1e-9), key


def test_billions_of_rows_do_not_overflow():
    found = result("y_true,y_pred,count / 1,1,9000000000 / 0,0,9000000000 / 0,1,1000000000 / 1,0,1000000000")
    mcc = found["models"][0]["metrics"]["mcc"]
    assert mcc["value"] == pytest.approx(0.8, abs=1e-12)
    assert mcc["high"] - mcc["low"] == pytest.approx(2 * 1.96 * 0.6 / 2e10**0.5, rel=0.01)
