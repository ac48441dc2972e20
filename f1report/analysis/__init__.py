"""From predictions to an evaluation."""

from collections.abc import Sequence

from f1report.analysis.comparing import best_first, compare, standing
from f1report.analysis.curves import calibration, curves
from f1report.analysis.evaluation import Evaluation, Figures
from f1report.analysis.examples import wrong_rows
from f1report.analysis.findings import findings, weakest_first
from f1report.analysis.gates import judge_gates
from f1report.analysis.headline import choose_headline, main_f1, unmet_need
from f1report.analysis.measuring import Measures
from f1report.analysis.patterns import PatternTable
from f1report.analysis.results import ModelResult
from f1report.analysis.row_order import in_fixed_order
from f1report.analysis.rules import parse_rule
from f1report.analysis.segmenting import segment_results
from f1report.analysis.thresholds import threshold_advice
from f1report.analysis.verdict import verdict
from f1report.errors import InputError, choices
from f1report.metrics.definition import LabelMetric, Metric
from f1report.options import Options
from f1report.predictions import Predictions
from f1report.text import quoted


def analyse(predictions: Predictions, options: Options) -> Evaluation:
    rules = [parse_rule(text) for text in options.require]
    if options.fail_if_worse and len(predictions.models) < 2:
        raise InputError(
            "--fail-if-worse needs a baseline to compare with. Give the baseline's file first, then the new one."
        )
    figures = _figures(predictions, options)
    return Evaluation(
        **vars(figures),
        verdict=verdict(figures),
        findings=findings(figures),
        gates=tuple(judge_gates(figures, rules, options)),
        origins=predictions.origins,
        notes=predictions.notes,
        hints=predictions.hints,
        title=options.title or ("Model comparison" if figures.comparisons else "Model report"),
        report_url=options.report_url,
        recipients=options.to,
    )


def _figures(predictions: Predictions, options: Options) -> Figures:
    task, names = predictions.task, [model.name for model in predictions.models]
    if options.baseline is not None and options.baseline not in names:
        raise InputError(
            f"--baseline {quoted(options.baseline)} is no model. {choices(options.baseline, names, 'models')}"
        )
    headline = choose_headline(task, options.metric)
    in_segments = headline if isinstance(headline, LabelMetric) else main_f1(task)
    models = _measure(predictions, headline)
    baseline = models[names.index(options.baseline or names[0])]
    others = [model for model in models if model is not baseline]
    comparisons = compare(baseline, others, headline, in_segments)
    winners = {comparison.model for comparison in comparisons if comparison.overall.verdict == "better"}
    focus = best_first([model for model in others if model.name in winners] or others or models, headline)[0]
    example = _example_class(focus)
    return Figures(
        task=task,
        headline=headline,
        segment_metric=in_segments,
        models=tuple(_result(model, baseline, in_segments, example, options.examples) for model in models),
        baseline=baseline.name,
        comparisons=tuple(comparisons),
        standing=standing(models, headline, comparisons) if len(models) > 2 else None,
        focus_name=focus.name,
        example_class=task.classes[example],
        grouped=any(model.rows.groups is not None for model in predictions.models),
    )


def _measure(predictions: Predictions, headline: Metric) -> Sequence[Measures]:
    found: dict[str, Measures] = {}
    for rows in dict.fromkeys(model.rows for model in predictions.models):
        sharing = in_fixed_order([model for model in predictions.models if model.rows is rows])
        table = PatternTable(sharing)
        found |= {model.name: Measures(predictions.task, model, table, headline) for model in sharing}
    for name, model in found.items():
        if headline.key not in model.result.metrics:
            raise InputError(f"{quoted(name)}: --metric {unmet_need(predictions.task, headline)}")
    return [found[model.name] for model in predictions.models]


def _example_class(focus: Measures) -> int:
    if focus.task.positive is not None:
        return focus.task.positive
    ranked = weakest_first(focus.task, focus.result)
    # A class that is never found teaches nothing about precision and recall.
    return focus.task.classes.index(next((c for c in ranked if c.tp), ranked[0]).name) if ranked else 0


def _result(m: Measures, baseline: Measures, in_segments: LabelMetric, example: int, examples: int) -> ModelResult:
    was_right = baseline.model.y_pred == baseline.model.rows.y_true if examples and m.table is baseline.table else False
    return ModelResult(
        **vars(m.result),
        name=m.name,
        terms=m.terms(example),
        do_nothing=m.do_nothing(main_f1(m.task)),
        confusion=m.confusion(),
        stray_answers=m.model.invalid_predictions,
        segments=segment_results(m, in_segments),
        curves=curves(m.scoring, example),
        calibration=calibration(m.scoring),
        threshold=threshold_advice(m.task, m.model),
        mistakes=wrong_rows(m.task, m.model, examples) if examples else (),
        broken=wrong_rows(m.task, m.model, examples, among=was_right) if examples else (),
    )
