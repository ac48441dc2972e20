"""Segments and weak spots: how a model does on parts of the test set."""

from collections.abc import Sequence

from f1report.analysis.comparison import Place
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import SegmentResult
from f1report.analysis.selection import shown_comparison
from f1report.analysis.weak_spots import WeakSpot
from f1report.text import listing, quoted
from f1report.wording.figures import named
from f1report.wording.page.classes import whose_figures
from f1report.wording.page.common import NEEDIEST, SEGMENT, Caption, drawn_of, sentences, subject, tested_on
from f1report.wording.vocabulary import Vocabulary


def about_segments(e: Evaluation) -> str:
    metric = e.segment_metric
    tests = [segment.against_rest for values in e.focus.segments.values() for segment in values.values()]
    stand_in = next((test.metric for test in tests if test.metric.key != metric.key), None)
    return sentences(
        f"How {subject(e)} does on parts of the test set.",
        "A gap is marked only when chance cannot explain it, allowing for the number of segments.",
        f"A segment that is too thin to test on {named(metric)} is tested on {named(stand_in)}." if stand_in else "",
    )


def size(e: Evaluation, segment: SegmentResult) -> str:
    return tested_on(e, segment.rows, Vocabulary(e).row) + (": small" if segment.small else "")


def caption(e: Evaluation, column: str, drawn: int, models: int) -> Caption:
    how = sentences(
        "Small segments have long lines, so one poor dot alone proves little.",
        whose_figures(e, models),
        drawn_of(drawn, len(e.focus.segments[column]), SEGMENT, NEEDIEST),
    )
    return Caption(_finding(e, column), how)


def over_time_caption(e: Evaluation, column: str, drawn: int) -> Caption:
    how = sentences(
        f"Time runs from left to right. Any upright lines are the ranges of {subject(e)}.",
        drawn_of(drawn, len(e.focus.segments[column]), SEGMENT, "the latest"),
    )
    return Caption(_finding(e, column), how)


def _finding(e: Evaluation, column: str) -> str:
    """Where the candidate got worse, else which segments lag the rest."""
    segments = e.focus.segments[column]
    comparison = shown_comparison(e)
    if comparison is not None:
        worse = [value for value in segments if comparison.outcome(Place("segment", value, column)) == "worse"]
        if worse:
            words = Vocabulary(e)
            return f"{words.model(comparison.model)} is worse than {words.model(e.baseline)} in {_some(worse)}"
    lagging = [value for value, segment in segments.items() if segment.against_rest.verdict == "worse"]
    if not lagging:
        return "No segment lags the rest beyond chance"
    return f"{_some(lagging)} {'lags' if len(lagging) == 1 else 'lag'} the rest beyond chance"


def _some(values: Sequence[str]) -> str:
    return listing(quoted(value, 60) for value in values) if len(values) < 3 else SEGMENT.count(len(values))


def about_the_search(e: Evaluation, found: bool) -> str:
    searched = "The columns that have no role were searched, alone and in pairs,"
    if not found:
        return f"{searched} and nothing stands out by more than chance explains. A small spot can be missed."
    return (
        f"{searched} for where {subject(e)} does worst. Any search finds something, so these are only the spots that "
        "hold up after allowing for all that was tried. They show where to look, and not the cause."
    )


def spot_reference(e: Evaluation, spot: WeakSpot) -> str:
    """What a spot's rate is set against."""
    return "elsewhere" if spot.against == "rest" else f"{Vocabulary(e).model(e.baseline)}, here"
