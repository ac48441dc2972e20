"""What the metrics mean, taught with the reader's own numbers and nouns."""

from typing import NamedTuple

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import ClassResult
from f1report.analysis.what_if import Imagined, imagine, lopsided_class
from f1report.text import capital, count, percent, plural, points, quoted
from f1report.wording.figures import named
from f1report.wording.page.common import Caption, sentences, subject
from f1report.wording.vocabulary import Vocabulary

_ALIKE = 0.005  # averages that differ by less are said to nearly agree

WHY_NOT_THE_PLAIN_MEAN = (
    "Precision alone rewards a model that rarely speaks, and recall alone one that always does. "
    "The plain mean lets either trick earn half marks. F1 stays near the weaker of the two."
)
TWO_SPEEDS = (
    "The harmonic mean is also the natural one. Drive out at 60 km/h and back at 20, and you average 30, not 40: both "
    "speeds share a distance, and the slow leg takes longer. In the same way, precision and recall share TP."
)


class Outcome(NamedTuple):
    figure: str
    name: str
    meaning: str
    jargon: str
    right: bool


class Form(NamedTuple):
    """One way to write F1."""

    top: str
    bottom: str
    worked: str


def opening(e: Evaluation) -> str:
    words = Vocabulary(e)
    whose = f", for {subject(e)}" if e.comparisons else ""
    example = ""
    if e.positive is None:
        example = (
            f"Each {words.label.one} is scored against all the others, "
            f"and {words.class_name(e.example_class)} is the example."
        )
    return sentences(f"These are this report’s own numbers{whose}.", example, about_counts(e))


def about_counts(e: Evaluation) -> str:
    """Why counts may not be numbers of rows, or nothing."""
    if e.scope.weight_column is not None:
        row = Vocabulary(e).row.one
        return f"Counts are weighted: each {row} counts as much as its {quoted(e.scope.weight_column)}."
    return "Counts are means over the runs." if e.focus.runs else ""


def about_outcomes(e: Evaluation) -> str:
    words = Vocabulary(e)
    label = words.class_name(e.example_class)
    if not e.task.kind.has_true_negatives:
        return (
            f"Match the {words.items_of(e.example_class)} in the truth with those that the model marked. A match needs "
            "the same words and the same type. Precision, recall and F1 are built from three counts."
        )
    return (
        f"Ask of each {words.item.one}: is it {label}, and did the model say so? "
        "Precision, recall, F1 and accuracy are all built from these four counts."
    )


def outcomes(e: Evaluation, c: ClassResult) -> list[Outcome]:
    label = Vocabulary(e).class_name(c.name)
    found = [
        Outcome(count(c.tp), "Found", f"It is {label}, and the model said so.", "True positive, TP", True),
        Outcome(count(c.fn), "Missed", f"It is {label}, but the model did not say so.", "False negative, FN", False),
        Outcome(count(c.fp), "False alarm", f"The model said {label}, but it is not.", "False positive, FP", False),
    ]
    if e.task.kind.has_true_negatives:
        meaning = "It is not, and the model did not say it was."
        found.append(Outcome(count(c.tn), "Rightly passed over", meaning, "True negative, TN", True))
    return found


def about_f1(e: Evaluation, c: ClassResult) -> str:
    same = " that give the same value" if c.tp else ""
    return (
        f"F1 is high only when {named(e.metrics['precision'])} (P) and {named(e.metrics['recall'])} (R) both are. "
        f"It is their harmonic mean, which can be written in three ways{same}."
    )


def forms_of_f1(c: ClassResult) -> list[Form]:
    """F1 in three ways. With nothing found, only the last can be worked out."""
    own = imagine(c.tp, c.fp, c.fn)
    p = percent(own.precision)
    r = percent(own.recall)
    f1 = percent(own.f1)
    from_counts = f"(2 × {count(c.tp)}) / (2 × {count(c.tp)} + {count(c.fp)} + {count(c.fn)})"
    fraction = f"{count(2 * c.tp)}/{count(2 * c.tp + c.fp + c.fn)}"
    return [
        Form("2", "1/P + 1/R", f"2 / (1/{p} + 1/{r}) = {f1}" if c.tp else ""),
        Form("2 × P × R", "P + R", f"(2 × {p} × {r}) / ({p} + {r}) = {f1}" if c.tp else ""),
        Form("2 × TP", "2 × TP + FP + FN", f"{from_counts} = {fraction} = {f1}" if c.support + c.fp else ""),
    ]


def tricks(e: Evaluation, c: ClassResult) -> dict[str, Imagined]:
    """A model that rarely speaks, one that always does, and the real one; none if the data cannot show the point."""
    label = Vocabulary(e).class_name(c.name)
    if e.task.kind.has_true_negatives:
        eager = f"always says {label}"
        alarms = c.fp + c.tn
    else:
        eager = f"finds every {label} by marking ten times too many"
        alarms = 9 * c.support
    if c.examples < 2 or not alarms:
        return {}
    one = c.support / c.examples
    return {
        f"says {label} just once, rightly": imagine(one, 0, c.support - one),
        eager: imagine(c.support, alarms, 0),
        "answers as this one does": imagine(c.tp, c.fp, c.fn),
    }


def harmonic_mean_caption(held: str, level: float, varied: str) -> Caption:
    how = (
        f"{capital(held)} is held at {percent(level)}. With no {varied} at all, "
        f"the plain mean still gives {percent(level / 2)}, and F1 gives nothing."
    )
    return Caption("F1 stays near the weaker of the two", how)


def averages(e: Evaluation) -> list[str]:
    words = Vocabulary(e)
    meanings = {
        "macro_f1": f"Every {words.label.one} counts the same, however rare.",
        "weighted_f1": f"Each counts by its number of {words.item.many}.",
        "micro_f1": "All finds, misses and false alarms are added up first.",
    }
    return [
        f"{capital(named(e.metrics[key]))} is {percent(e.focus.metrics[key].value)}. {meaning}"
        for key, meaning in meanings.items()
    ]


def why_averages_differ(e: Evaluation) -> str:
    label = Vocabulary(e).label
    macro = e.focus.metrics["macro_f1"].value
    weighted = e.focus.metrics["weighted_f1"].value
    micro = e.focus.metrics["micro_f1"].value
    sizes = [c.support for c in e.focus.classes.values() if c.support and c.name not in e.excluded]
    if len(sizes) < 2:
        return f"Only one {label.one} enters the averages here, so they are all its F1."
    if max(abs(macro - weighted), abs(micro - weighted)) < _ALIKE:
        why = f"large and small {label.many} do about equally well"
        if len(set(sizes)) == 1:
            why = f"the {label.many} are equally common"
        return f"Here they {'agree' if macro == weighted == micro else 'nearly agree'}, because {why}."
    pooled = f"Micro and weighted F1 differ because {label.many} are not predicted exactly as often as they occur."
    return sentences(
        _macro_against_weighted(e, macro - weighted, sizes) if abs(macro - weighted) >= _ALIKE else "",
        pooled if abs(micro - weighted) >= _ALIKE else "",
    )


def _macro_against_weighted(e: Evaluation, gap: float, sizes: list[float]) -> str:
    words = Vocabulary(e)
    c = lopsided_class(e.task, e.focus)
    return (
        f"Here macro F1 is {points(abs(gap))} points {'below' if gap < 0 else 'above'} weighted F1, because smaller "
        f"{words.label.many} tend to do {'worse' if gap < 0 else 'better'}. For one, {words.class_name(c.name)} has "
        f"an F1 of {percent(c.metrics['f1'].value)} and is {percent(c.support / sum(sizes))} of the weighted average, "
        f"but {percent(1 / len(sizes))} of the macro one."
    )


def limits_of_f1(e: Evaluation, c: ClassResult) -> list[str]:
    """When F1 is the wrong yardstick."""
    words = Vocabulary(e)
    prices = "It prices a miss and a false alarm alike. If one costs more, give the prices and judge by cost."
    if "cost" in e.metrics:
        prices = f"It prices a miss and a false alarm alike, which {named(e.metrics['cost'])} does not."
    if not e.task.kind.has_true_negatives:
        return [
            f"It gives no partial credit: an {words.item.one} that is one word off scores worse than one not marked.",
            "It prices a miss and a false alarm alike. If one matters more, judge by recall or precision.",
        ]
    ignored = f"It gives no credit for the {words.item.count(c.tn)} rightly passed over."
    if not c.tn:
        ignored = "It gives no credit for what is rightly passed over."
    if "mcc" in e.focus.metrics:
        ignored += f" {capital(named(e.metrics['mcc']))} counts all four outcomes."
    mix = f"It moves with the share of {words.class_name(c.name)}, here {percent(c.support / e.focus.total)}."
    if c.tp and c.fp:
        mix += f" With twice as many other {words.item.many}, it would be {percent(imagine(c.tp, 2 * c.fp, c.fn).f1)}."
    limits = [ignored, prices, f"{mix} Compare it only between test sets with the same mix."]
    if e.task.kind.ordered:
        kappa = named(e.metrics["quadratic_kappa"])
        limits.insert(0, f"It counts one {words.label.one} off as no better than far off, which {kappa} does not.")
    return limits


def what_would_raise_f1(e: Evaluation, c: ClassResult) -> str:
    words = Vocabulary(e)
    lifts = []
    if c.fn:
        lifts.append(f"to {percent(imagine(c.support, c.fp, 0).f1)} by finding the {words.item.count(c.fn)} missed")
    if c.fp and c.tp:
        lifts.append(f"to {percent(imagine(c.tp, 0, c.fn).f1)} by ending the {plural(c.fp, 'false alarm')}")
    if not lifts:
        return ""
    return f"F1 for {words.class_name(c.name)} would go from {percent(c.metrics['f1'].value)} {', or '.join(lifts)}."


def about_ranges(e: Evaluation) -> str:
    words = Vocabulary(e)
    luck = "the luck of the draw and of training" if e.focus.runs else "the luck of the draw"
    return (
        "A test set is a sample, and another would give slightly different scores. A 95% range is built so that 19 "
        f"times in 20 it holds the score that endless {words.row.many} of the same kind would give. It allows for "
        f"{luck}, but not for wrong labels or for data that changes later."
    )


def about_verdicts(e: Evaluation) -> str:
    p = ""
    if e.comparisons:
        p = "The p beside a verdict is how often chance alone would give so large a gap between equally good models."
        if any(comparison.overall.comparisons > 1 for comparison in e.comparisons):
            p = "A corrected p is how often chance alone would give so large a gap in any of the comparisons made."
    return sentences(
        "A gap is called better or worse only when its own range leaves out zero. Otherwise it is too close to call,",
        "which does not mean equal: more data might show a gap. A point is one percentage point.",
        p,
    )
