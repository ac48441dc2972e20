"""The report's charts: what each draws, and the finding that is its title."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.findings import calibration_sentence, weakest_first
from f1report.analysis.results import FEW_EXAMPLES, ClassResult, Estimate, ModelResult
from f1report.metrics import METRICS
from f1report.metrics.definition import Metric
from f1report.render import drawing, svg
from f1report.render.cells import ordered_classes, ordered_segments, ranked_models, shown_models, span
from f1report.render.plots import Dot, Interval, Line, Row, Scale, interval_rows, plane
from f1report.render.styles import DASHED, DRAWN_MODELS, GUIDE, MARKER, METRIC_LINES, MUTED, Style, model_styles
from f1report.text import bare, capital, percent, plural, printable, quoted

MOST_MODELS, MOST_ROWS, MOST_DOTS, MOST_SEGMENT_CHARTS = 20, 10, 150, 6
_RECALL, _PRECISION = Scale("Recall: share of the class found"), Scale("Precision: share of answers right")
_DIAGONAL = Line([(0, 0), (1, 1)], GUIDE)


@dataclass(frozen=True)
class Figure:
    title: str
    how_to_read: str
    legend: Sequence[tuple[str, Style, str]]  # text, style, and "dot", "line" or "both"
    drawn: Future[str]

    @property
    def svg(self) -> Markup:
        return svg.inline(self.drawn.result(), bare(self.title))


def _figure(title: str, how_to_read: str, spec: drawing.Spec, legend: Sequence[tuple[str, Style, str]] = ()) -> Figure:
    return Figure(title, how_to_read, legend, drawing.svg(spec))


def _first_of(shown: int, total: int, noun: str) -> str:
    return f" Drawn: {shown:,} of {plural(total, noun)}, those that most need a look." if shown < total else ""


class Charts:
    """Each method gives None where the data has nothing to draw."""

    def __init__(self, e: Evaluation) -> None:
        self.e, self.styles, self.example = e, model_styles(e), e.focus.classes[e.example_class]

    def every(self) -> dict[str, Figure | None]:
        kinds = (self.models, self.classes, self.plane, self.cuts, self.precision_recall, self.roc, self.calibration)
        segments = {
            f"segments {column}": self.segments(column) for column in list(self.e.focus.segments)[:MOST_SEGMENT_CHARTS]
        }
        return {kind.__name__: kind() for kind in (*kinds, self.harmonic)} | segments

    def _interval(self, model: ModelResult, metric: Metric, estimate: Estimate) -> Interval:
        hover = f"{printable(model.name)}: {metric.title} {metric.show(estimate.value)} ({span(metric, estimate)})"
        return Interval(estimate, self.styles[model.name], hover)

    def _legend(self, models: Sequence[ModelResult], kind: str) -> list[tuple[str, Style, str]]:
        return (
            [(quoted(model.name, 40), self.styles[model.name], kind) for model in models] if self.e.comparisons else []
        )

    def overview(self) -> drawing.Spec:
        """The models on the headline, or one model on its key metrics."""
        e = self.e
        if e.comparisons:
            pairs = [
                (m.name + " (baseline)" * (m.name == e.baseline), m, e.headline) for m in ranked_models(e, MOST_MODELS)
            ]
        else:
            pairs = [
                (capital(METRICS[key].title), e.focus, METRICS[key]) for key in e.key_metrics if METRICS[key].percent
            ]
        rows = [
            Row(label, metric.show(m.metrics[metric.key].value), [self._interval(m, metric, m.metrics[metric.key])])
            for label, m, metric in pairs
        ]
        title = f"{capital(e.headline.title)}, with its 95% range" if e.comparisons else "Score, with its 95% range"
        return interval_rows(rows, title, pairs[0][2].percent)

    def models(self) -> Figure | None:
        e = self.e
        if not e.comparisons:
            return None
        first, second = ranked_models(e)[:2]
        value, next_value = (model.metrics[e.headline.key].value for model in (first, second))
        lead = f"leads on {e.headline.title}, by {e.headline.show_gap(abs(value - next_value))}{e.headline.gap_unit}"
        title = (
            f"{quoted(first.name)} {lead}" if abs(value - next_value) > 0 else f"No model leads on {e.headline.title}"
        )
        how = "The dot is the score, and the line is how far chance could move it."
        if all(comparison.paired for comparison in e.comparisons):
            how += " Lines can overlap even when a gap is real, because the verdict compares the models example by example."
        return _figure(title, how + _first_of(MOST_MODELS, len(e.models), "model"), self.overview())

    def classes(self) -> Figure | None:
        e, f1, models = self.e, METRICS["f1"], shown_models(self.e, 3)
        values = [c.metrics["f1"].value for c in weakest_first(e.task, e.focus)]
        if len(e.task.classes) < 3 or not values:
            return None
        rows = [
            Row(
                c.name,
                f1.show(c.metrics["f1"].value),
                [self._interval(m, f1, m.classes[c.name].metrics["f1"]) for m in models],
            )
            for c in ordered_classes(e)[:MOST_ROWS]
        ]
        spread = (
            f"runs from {percent(min(values))} to {percent(max(values))} across the"
            if min(values) < max(values)
            else f"is {percent(values[0])} for all"
        )
        whose = f" The figure on the right is for {quoted(e.focus_name)}." if e.comparisons else ""
        how = f"A long line means few examples, and so less certainty.{whose}{_first_of(len(rows), len(e.task.classes), e.class_noun)}"
        return _figure(
            f"F1 {spread} {plural(len(values), e.class_noun)}",
            how,
            interval_rows(rows, "F1, with its 95% range", True),
            self._legend(models, "dot"),
        )

    def _dot(self, model: ModelResult, c: ClassResult, label: str = "") -> list[Dot]:
        recall, precision = c.metrics["recall"], c.metrics["precision"]
        hover = (
            f"{printable(label or model.name)}: precision {percent(precision.value)}, recall {percent(recall.value)}"
        )
        return (
            [Dot(recall.value, precision.value, self.styles[model.name], hover, label)]
            if recall.defined and precision.defined
            else []
        )

    def plane(self) -> Figure | None:
        e = self.e
        if e.positive is None:
            classes = weakest_first(e.task, e.focus)
            dots = [dot for c in classes[:MOST_DOTS] for dot in self._dot(e.focus, c, c.name)]
            missing = sum(c.fn > c.fp for c in classes)
            title = f"Misses outnumber false alarms for {missing:,} of {plural(len(classes), e.class_noun)}"
            what = f"{e.class_noun} of {quoted(e.focus_name)}"
            unsaid = sum(not c.tp + c.fp for c in classes)
            left_out = _first_of(MOST_DOTS, len(classes), e.class_noun) + (
                f" Not drawn: {plural(unsaid, e.class_noun)} that it never predicts." if unsaid else ""
            )
        else:
            models, c = shown_models(e, DRAWN_MODELS), self.example
            dots = [dot for model in models for dot in self._dot(model, model.classes[c.name], model.name)]
            relation = (
                "is better at finding {} than at avoiding false alarms"
                if c.fp > c.fn
                else "is better at avoiding false alarms than at finding {}"
                if c.fn > c.fp
                else "has equal precision and recall for {}"
            )
            title, what, left_out = (
                f"{quoted(e.focus_name)} {relation.replace('{}', quoted(c.name))}",
                "model",
                _first_of(len(models), len(e.models), "model"),
            )
        if not dots:
            return None
        curves = []
        for f1 in (0.2, 0.4, 0.6, 0.8):
            recall = np.geomspace(f1 / (2 - f1), 1, 24)
            curves.append(Line(list(zip(recall, f1 * recall / (2 * recall - f1), strict=True)), GUIDE, f"F1 {f1:.0%}"))
        how = f"Each dot is a {what}; top right is best. Left means misses, and low means false alarms. All points on a grey curve have the same F1.{left_out}"
        return _figure(title, how, plane(_RECALL, _PRECISION, curves, dots, 270))

    def cuts(self) -> Figure | None:
        if (advice := self.e.focus.threshold) is None:
            return None
        styles = {advice.metric if key == "f1" else key: style for key, style in METRIC_LINES.items()}
        lines = [
            Line([(cut.threshold or 0, cut.metrics[key]) for cut in advice.sweep], style)
            for key, style in styles.items()
        ]
        legend = [(capital(METRICS[key].title), style, "line") for key, style in styles.items()]
        if (used := advice.in_use.threshold) is not None:
            lines.append(Line([(used, 0), (used, 1)], MARKER))
        best, title = advice.best, METRICS[advice.metric].title
        dot = Dot(
            best.threshold or 0,
            best.metrics[advice.metric],
            METRIC_LINES["f1"],
            f"Best {title}: {percent(best.metrics[advice.metric])}",
        )
        cuts = [x for x, _ in lines[0].points]
        scale = Scale(
            "Cut", *((0, 1) if min(cuts) >= 0 and 0.5 < max(cuts) <= 1 else (min(cuts), max(cuts))), percent=False
        )
        how = "A stricter cut usually gives fewer false alarms (precision rises) and more misses (recall falls). The dot is the peak"
        how += "." if used is None else ", and the upright line is the cut in use."
        return _figure(
            f"{title} peaks at a cut of {best.threshold}", how, plane(scale, Scale("Score"), lines, [dot]), legend
        )

    def _curve(self, key: str, kind: str, scales: tuple[Scale, Scale], how: str) -> Figure | None:
        label, metric = self.example.name, METRICS[key]
        if not (models := [model for model in shown_models(self.e, DRAWN_MODELS) if model.curves]):
            return None
        lines, dots = [Line(getattr(m.curves, kind), self.styles[m.name]) for m in models], []
        for model in models:
            c = model.classes[label]
            roc = [
                Dot(c.fp / (c.fp + c.tn), c.tp / c.support, self.styles[model.name], f"{printable(model.name)}: in use")
            ]
            dots += roc if kind == "roc" else self._dot(model, c)
        best = max(models, key=lambda model: model.classes[label].metrics[key].value)
        value = metric.show(best.classes[label].metrics[key].value)
        title = f"For {quoted(label)}, {metric.title} is " + (
            f"highest with {quoted(best.name)}: {value}" if models[1:] else value
        )
        spec = plane(*scales, [_DIAGONAL] * (kind == "roc") + lines, dots)
        return _figure(title, f"{how} The marker is how the model answers now.", spec, self._legend(models, "both"))

    def precision_recall(self) -> Figure | None:
        how = "Every possible cut, as a trade: finding more (right) usually costs precision (down). Higher is better."
        return self._curve("average_precision", "precision_recall", (_RECALL, _PRECISION), how)

    def roc(self) -> Figure | None:
        how = "The ROC curve: what each cut finds, against the false alarms it raises. Top left is best, and the diagonal is guessing."
        return self._curve("roc_auc", "roc", (Scale("Share of other examples wrongly flagged"), _RECALL), how)

    def calibration(self) -> Figure | None:
        if not (models := [model for model in shown_models(self.e, DRAWN_MODELS) if model.calibration]):
            return None
        lines, dots = [_DIAGONAL], []
        for model in models:
            bins, style = (
                [b for b in model.calibration if b.size >= FEW_EXAMPLES] or model.calibration,
                self.styles[model.name],
            )
            lines.append(Line([(b.stated, b.happened) for b in bins], style))
            dots += [
                Dot(
                    b.stated,
                    b.happened,
                    style,
                    f"Said {percent(b.stated)}, was {percent(b.happened)} ({plural(b.size, 'case')})",
                )
                for b in bins
            ]
        title = calibration_sentence(self.e, self.e.focus if self.e.focus.calibration else models[0]).removesuffix(".")
        how = "On the diagonal, the model’s probabilities can be taken at their word. Below it they are too high, and above it too low."
        how += f" Points that rest on under {FEW_EXAMPLES} examples are left out." * (
            len(dots) < sum(len(m.calibration) for m in models)
        )
        return _figure(
            title,
            how,
            plane(Scale("Probability that the model gave"), Scale("How often it was so"), lines, dots),
            self._legend(models, "both"),
        )

    def segments(self, column: str) -> Figure:
        e, metric, models = self.e, self.e.segment_metric, shown_models(self.e, 3)
        segments = ordered_segments(e, column)
        rows = [
            Row(
                value + " (small)" * segment.small,
                metric.show(segment.metrics[metric.key].value),
                [
                    self._interval(m, metric, m.segments[column][value].metrics[metric.key])
                    for m in models
                    if value in m.segments[column]
                ],
            )
            for value, segment in segments[:MOST_ROWS]
        ]
        lagging = [value for value, segment in segments if segment.against_rest.verdict == "worse"]
        title = (
            f"{quoted(lagging[0])} lags the rest"
            if len(lagging) == 1
            else f"{len(lagging):,} segments lag the rest"
            if lagging
            else "No segment lags the rest beyond chance"
        )
        whose = f" The title and the figure on the right are for {quoted(e.focus_name)}." if e.comparisons else ""
        how = f"Small segments have long lines, so a low dot alone proves little.{whose}{_first_of(len(rows), len(segments), 'segment')}"
        return _figure(
            title,
            how,
            interval_rows(rows, f"{capital(metric.title)}, with its 95% range", metric.percent),
            self._legend(models, "dot"),
        )

    def harmonic(self) -> Figure:
        c = self.example
        (weak, weak_name), (strong, strong_name) = (
            sorted((c.metrics[key].value, key) for key in ("precision", "recall"))
            if c.tp
            else ((0, "precision"), (1, "recall"))
        )
        x, plain_mean = np.linspace(0, 1, 41) ** 2, Style(MUTED, dash=DASHED)
        lines = [
            Line([(0, strong / 2), (1, (1 + strong) / 2)], plain_mean),
            Line(list(zip(x, 2 * x * strong / (x + strong), strict=True)), METRIC_LINES["f1"]),
        ]
        dots = [Dot(weak, c.metrics["f1"].value, self.styles[self.e.focus_name], "This model")] if c.tp else []
        how = f"{capital(strong_name)} is held at {percent(strong)} while {weak_name} varies. With no {weak_name} at all, the plain mean still gives {percent(strong / 2)}, and F1 gives nothing."
        legend = [
            ("F1", METRIC_LINES["f1"], "line"),
            ("Plain mean", plain_mean, "line"),
            *(("This model", dot.style, "dot") for dot in dots),
        ]
        return _figure(
            "F1 stays near the weaker of the two",
            how,
            plane(Scale(capital(weak_name)), Scale("Combined score"), lines, dots, 220),
            legend,
        )
