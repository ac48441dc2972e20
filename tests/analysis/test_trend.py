import math

import pytest
from scipy import stats

from f1report.analysis.results import Estimate
from f1report.analysis.trend import Snapshot, trend_of
from tests.simulation.trends import FLAT, METRICS, SLIDING, flagged

FALLING = [0.907, 0.894, 0.882, 0.873, 0.862, 0.854]


def estimate(value, margin=0.014):
    return Estimate(value, value - margin, value + margin)


def report(value, margin=0.014, **changes):
    fields = {
        "name": "run",
        "meta": {},
        "model": "model",
        "rows": 2000,
        "test_set": None,
        "positive": None,
        "excluded": frozenset(),
        "metrics": dict.fromkeys(["macro_f1", "f1", "log_loss"], estimate(value, margin)),
        "support": {"a": 1200, "b": 800},
        "f1": {"a": estimate(0.9), "b": estimate(value, margin)},
    }
    return Snapshot(**fields | changes)


def trend(reports, key="macro_f1"):
    return trend_of(tuple(reports), METRICS[key])


def test_a_slide_that_no_step_shows_is_found_in_the_headline_and_its_class():
    found = trend(map(report, FALLING))
    slide = found.headline.slide
    assert (slide.since, slide.reports, list(found.sliding_classes)) == (0, 6, ["b"])
    assert slide.per_report == pytest.approx(stats.linregress(range(6), FALLING).slope)
    assert slide.change.low < slide.change.value < slide.change.high < 0


def test_with_wide_scatter_the_range_is_that_of_least_squares():
    line = stats.linregress(range(6), FALLING)
    change = trend(report(value, margin=1e-5) for value in FALLING).headline.slide.change
    assert change.high - change.value == pytest.approx(5 * line.stderr * stats.t.isf(0.03, 4), rel=0.02)


def test_only_a_worsening_is_a_slide():
    assert trend(map(report, FALLING[::-1])).headline.slide is None
    assert trend(map(report, FALLING), "log_loss").headline.slide is None
    assert trend(map(report, FALLING[::-1]), "log_loss").headline.slide.change.value > 0


def test_a_fall_too_small_to_matter_is_no_slide():
    assert trend(report(value / 100, margin=1e-7) for value in FALLING).headline.slide is None


def test_a_late_slide_is_dated():
    assert trend(map(report, [0.907] * 20 + FALLING)).headline.slide.since == 20


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"test_set": "1f"}, {"test_set": "2e"}),
        ({}, {"test_set": "2e", "support": {"a": 1199, "b": 801}}),
        ({}, {"rows": 2100}),
    ],
)
def test_a_harder_test_set_is_marked_and_is_no_slide(before, after):
    found = trend([report(0.9, **before)] * 4 + [report(0.8, **after)] * 4)
    assert (found.test_set_changes, found.headline.slide) == ((4,), None)


def test_a_first_fingerprint_is_no_change():
    assert trend([report(0.9), report(0.9, test_set="2e")]).test_set_changes == ()


def test_a_slide_over_fresh_test_sets_says_so():
    found = trend(report(value, test_set=str(value)) for value in FALLING)
    assert found.spans_test_sets(found.headline.slide)


@pytest.mark.parametrize("other", [{"metrics": {}}, {"positive": "b"}, {"excluded": frozenset("b")}])
def test_a_figure_that_is_absent_or_means_something_else_is_a_gap(other):
    found = trend([report(0.5, **other), *(report(value, positive="a") for value in FALLING)], "f1")
    assert math.isnan(found.headline.values[0].value)
    assert (found.headline.slide.since, found.headline.slide.reports) == (1, 6)


def test_noise_is_seldom_a_slide_and_a_slide_is_found():
    assert flagged(FLAT["6 reports of 100,000 rows, where training moves the score by a point"], 300) <= 0.06
    assert flagged(SLIDING["One point a report over 6 reports of 2,000 rows"], 50) >= 0.9
