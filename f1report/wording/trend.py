"""The trend over earlier reports, in one line."""

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.trend import FEWEST_REPORTS, Series
from f1report.text import capital, plural
from f1report.wording.figures import movement, named, spoken_gap, spoken_name


def trend_sentence(e: Evaluation) -> str:
    """How the headline has moved, or nothing without a history."""
    if e.trend is None:
        return ""
    series = e.trend.headline
    if series.slide is not None:
        return f"A slow slide: {slide(e, series)}."
    values = [estimate.value for estimate in series.values if estimate.defined]
    if len(values) < 2:
        return f"No earlier report has a {named(series.metric)} that can be compared with this one."
    moved = f"{spoken_name(e, series.metric)} {movement(e, series.metric, values[0], values[-1])}"
    sentence = f"{capital(moved)} over {plural(len(values), 'report')}"
    if len(values) >= FEWEST_REPORTS and not e.trend.sliding_classes:
        sentence += ", with no slide beyond chance"
    return f"{sentence}. The test set changed along the way." if e.trend.test_set_changes else f"{sentence}."


def slide(e: Evaluation, series: Series) -> str:
    """A clause on a series that slides."""
    assert e.trend is not None
    assert series.slide is not None
    metric = series.metric
    values = [estimate.value for estimate in series.values[series.slide.since :] if estimate.defined]
    moved = f"{spoken_name(e, metric)} {movement(e, metric, values[0], values[-1])}"
    step = spoken_gap(e, metric, series.slide.per_report)
    clause = f"{moved} over the last {series.slide.reports:,} reports, about {step} each time"
    if e.trend.spans_test_sets(series.slide):
        return f"{clause}, though the test set changed too"
    return clause
