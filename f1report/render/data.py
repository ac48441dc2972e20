"""The JSON output."""

import json
import math
from collections.abc import Mapping
from typing import Any

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import Comparison, Cut, Difference, Estimate, Example, ModelResult, Result, SegmentResult
from f1report.text import plain
from f1report.version import VERSION

FORMAT_VERSION = 1


def to_json(e: Evaluation) -> bytes:
    """A line for each top-level key, since indenting the rest would switch json to its slow encoder."""
    lines = (
        f'  "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}' for key, value in to_dict(e).items()
    )
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="replace")


def to_dict(e: Evaluation) -> dict[str, Any]:
    v = e.verdict
    return {
        "format_version": FORMAT_VERSION,
        "f1report": VERSION,
        "task": e.task.name,
        "classes": list(e.task.classes),
        "positive": e.positive,
        "excluded": e.excluded,
        "headline": e.headline.key,
        "segment_metric": e.segment_metric.key,
        "verdict": plain(" ".join([v.headline, *v.reasons])),
        "findings": [plain(finding.sentence) for finding in e.findings],
        "models": [_model(e, model) for model in e.models],
        "comparisons": [_comparison(e, comparison) for comparison in e.comparisons],
        "standing": e.standing
        and {"leader": e.standing.leader, "close": list(e.standing.close), "behind": list(e.standing.behind)},
        "gates": [gate._asdict() | {"detail": plain(gate.detail)} for gate in e.gates],
        "notes": list(map(plain, e.notes)),
    }


def _number(value: float) -> float | None:
    return None if math.isnan(value) else value


def _estimate(estimate: Estimate) -> dict[str, float | None]:
    value, low, high = estimate
    return {"value": _number(value), "low": _number(low), "high": _number(high)}


def _estimates(metrics: Mapping[str, Estimate]) -> dict[str, Any]:
    return {key: _estimate(estimate) for key, estimate in metrics.items()}


def _difference(difference: Difference) -> dict[str, Any]:
    return {
        "metric": difference.metric.key,
        "difference": _estimate(difference.estimate),
        "p_value": difference.p_value,
        "verdict": difference.verdict,
    }


def _result(result: Result) -> dict[str, Any]:
    classes = {
        name: {"tp": c.tp, "fp": c.fp, "fn": c.fn, "tn": c.tn, "support": c.support, **_estimates(c.metrics)}
        for name, c in result.classes.items()
    }
    return {"rows": result.rows, "metrics": _estimates(result.metrics), "classes": classes}


def _segment(segment: SegmentResult) -> dict[str, Any]:
    return _result(segment) | {
        "small": segment.small,
        "against_rest": {"rest": _number(segment.rest), **_difference(segment.against_rest)},
    }


def _model(e: Evaluation, model: ModelResult) -> dict[str, Any]:
    names = [*e.task.classes, None, ""]
    found = {
        "name": model.name,
        **_result(model),
        "segments": {
            column: {value: _segment(s) for value, s in values.items()} for column, values in model.segments.items()
        },
        "confusion": [
            {"actual": names[a], "predicted": names[p], "count": n} for a, p, n in model.confusion.to_numpy().tolist()
        ],
        "do_nothing": [floor._asdict() for floor in model.do_nothing],
    }
    if model.curves:
        found["curves"] = {
            "class": e.example_class,
            "roc": list(map(list, model.curves.roc)),
            "precision_recall": list(map(list, model.curves.precision_recall)),
        }
    if model.calibration:
        found["calibration"] = [one._asdict() for one in model.calibration]
    if advice := model.threshold:
        found["threshold"] = {
            "metric": advice.metric,
            "high_is_positive": advice.high_is_positive,
            "in_use": _cut(advice.in_use),
            "best": _cut(advice.best),
            "cross_validated_gain": _difference(advice.gain),
            "choices": list(map(_cut, advice.choices)),
        }
    if model.mistakes:
        found["examples"] = {
            "mistakes": list(map(_example, model.mistakes)),
            "broken": list(map(_example, model.broken)),
        }
    return found


def _cut(cut: Cut) -> dict[str, Any]:
    return {"threshold": cut.threshold, "tp": cut.tp, "fp": cut.fp, "fn": cut.fn} | {
        key: _number(value) for key, value in cut.metrics.items()
    }


def _example(example: Example) -> dict[str, Any]:
    return example._asdict() | {"confidence": _number(example.confidence)}


def _comparison(e: Evaluation, c: Comparison) -> dict[str, Any]:
    return {
        "model": c.model,
        "baseline": c.baseline,
        "paired": c.paired,
        **_difference(c.overall),
        "smallest_gap": _number(c.overall.smallest_gap),
        "fixed": c.fixed,
        "broken": c.broken,
        "classes": {name: _difference(difference) for name, difference in c.classes.items()},
        "segments": {
            column: {value: _difference(d) for value, d in values.items()} for column, values in c.segments.items()
        },
        "answered": c.answered and _difference(c.answered),
    }
