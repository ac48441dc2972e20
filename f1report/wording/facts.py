"""What stands beside the advice: cautions, what the scores cover, doing nothing, automation and doubt."""

from collections.abc import Iterator

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.overview import share_unanswered
from f1report.analysis.results import SMALL_SEGMENT, DoNothing, ModelResult
from f1report.text import agree, count, listing, number, percent, plural, quoted
from f1report.wording.figures import in_hundred, named, per_thousand
from f1report.wording.skill import missed_target, target
from f1report.wording.vocabulary import Vocabulary

_NOTABLE_SHARE = 0.001  # of rows without a valid answer; fewer get only a note


def cautions(e: Evaluation) -> Iterator[str]:
    """Reasons to trust the figures less than they seem to deserve."""
    words = Vocabulary(e)
    model = e.focus
    if any(not comparison.paired and not comparison.mismatch for comparison in e.comparisons):
        yield "The comparison is unpaired: rows were not matched, so a gap may also come from an easier test set."
    twins = [words.model(one.model) for one in e.comparisons if one.identical and one is not e.main_comparison]
    if twins:
        yield f"{listing(twins, 3)} {agree(len(twins), 'is', 'are')} identical to {words.model(e.baseline)}."
    if model.extracted is None:  # otherwise the scope says it
        yield from _unanswered(e)
    if model.misses_target and not e.comparisons:
        yield f"It {missed_target(e)}, so the figures are for the nearest."
    if model.skill == "one_class":
        yield f"The test set holds only one {words.label.one}, so it cannot show that a model tells them apart."
    elif model.rows < SMALL_SEGMENT:
        yield f"The test set has only {words.row.count(model.rows)}: too few to judge a model reliably."
    elif model.skill == "too_few_rows":
        yield f"There are too few {words.row.many} to be sure that {words.model(model.name)} does better than guessing."
    for key in model.pooling_misleads[:1]:
        metric = e.metrics[key]
        pooled = f"Pooled over the folds, {named(metric)} is {metric.show(model.metrics[key].value)}"
        yield f"{pooled}, which misleads: within a fold it averages {metric.show(model.between_folds[key].mean)}."


def scope(e: Evaluation) -> Iterator[str]:
    """What the scores cover, where that is not simply every row as the file has it."""
    words = Vocabulary(e)
    model = e.focus
    if e.scope.where:
        pairs = (condition.partition("=") for condition in e.scope.where)
        conditions = (words.segment(column.strip(), value.strip()) for column, _, value in pairs)
        yield f"Only {words.row.many} where {listing(conditions, 4)}."
    if e.scope.unshared_rows:
        yield f"Without {words.row.count(e.scope.unshared_rows)} that not every model has."
    if e.excluded:
        yield f"Averages leave out {listing(map(words.class_name, e.excluded), 3)}."
    if e.scope.weight_column is not None:
        yield _weighting(e, e.scope.weight_column)
    yield from _thresholds(e)
    yield from _runs(e)
    if model.folds:
        yield f"Pooled over {plural(len(model.folds), 'cross-validation fold')}."
    if model.extracted is not None:
        yield _extraction(e, model.extracted)


def always(e: Evaluation, floor: DoNothing) -> str:
    """`always answering *no*`."""
    words = Vocabulary(e)
    if floor.answer is None:
        return f"giving every {words.label.one} to every {words.row.one}"
    return f"always answering {words.class_name(floor.answer)}"


def for_scale(e: Evaluation) -> str:
    """What a model that does nothing would score, or nothing where no such model exists."""
    floors = {floor.metric: floor for floor in reversed(e.focus.do_nothing)}
    who = Vocabulary(e).model(e.focus_name) if e.comparisons else "this model"
    if "cost" in floors:
        cheapest = floors["cost"]
        own = per_thousand(e, e.focus.metrics["cost"].value)
        price = f"{per_thousand(e, cheapest.value)} per 1,000 {Vocabulary(e).row.many}"
        return f"For scale, {always(e, cheapest)} would cost {price}; {who} costs {own}."
    accuracy = floors.get("accuracy")
    f1 = floors.get(e.objective.main_f1.key)
    clauses = []
    if accuracy is not None:
        own = percent(e.focus.metrics["accuracy"].value)
        clauses.append(f"{always(e, accuracy)} would be right {percent(accuracy.value)} of the time ({who}: {own})")
    if f1 is not None:
        subject = "" if accuracy is not None and accuracy.answer == f1.answer else f"{always(e, f1)} would "
        clauses.append(f"{subject}score {percent(f1.value)} on {named(e.objective.main_f1)}")
    return f"For scale, {', and '.join(clauses)}." if clauses else ""


def automation(e: Evaluation, model: ModelResult) -> str:
    """How much a model can be left to handle alone, or nothing if its confidence does not tell."""
    point = model.automation
    if point is None:
        return ""
    words = Vocabulary(e)
    who = words.model(model.name) if e.comparisons else "it"
    when = f"Answering only when at least {number(round(100 * point.confidence, 3))}% sure"
    handles = f"handles {in_hundred(point.share)}% of {words.row.many}"
    return f"{when}, {who} {handles} and gets {in_hundred(point.accuracy.value)}% of those right."


def doubt(e: Evaluation) -> str:
    """How much of the doubt is the training's, or that the verdict does not cover it. It may be empty."""
    comparison = e.main_comparison
    if comparison is not None and (comparison.mismatch or comparison.identical):
        return ""
    if comparison is not None and not comparison.covers_training:
        if e.focus.extracted is not None:
            return "The verdict is about these saved replies; asking or training again may move it."
        which = "these two trained models" if len(e.models) == 2 else "these trained models"
        return f"The verdict is about {which}; training again may move it."
    split = e.focus.doubt if comparison is None else comparison.doubt
    if split is None:
        return ""
    remedy = "training runs" if split.remedy == "runs" else f"test {Vocabulary(e).row.many}"
    sentence = f"{_source_of_doubt(split.training_share)}, so more {remedy} would narrow it most."
    if split.borrowed:
        sentence += " The model with one run is assumed to vary as much as the other."
    return sentence


def _source_of_doubt(training_share: float) -> str:
    if training_share > 0.95:
        return "Nearly all of the doubt comes from the luck of training"
    if training_share < 0.05:
        return "Nearly all of the doubt comes from the test set, and little from training"
    return f"The luck of training makes up {percent(training_share, 0)} of the doubt and the test set the rest"


def _extraction(e: Evaluation, share: float) -> str:
    words = Vocabulary(e)
    whose = f" of {words.model(e.focus_name)}" if e.comparisons else ""
    sentence = f"An answer could be extracted from every reply{whose}."
    if share < 1:
        rest = f"the other {percent(1 - share)} count as wrong"
        sentence = f"An answer could be extracted from {percent(share)} of the replies{whose}; {rest}."
    others = [
        f"{percent(model.extracted)} for {words.model(model.name)}"
        for model in e.models
        if model is not e.focus and model.extracted is not None
    ]
    return f"{sentence} The share extracted is {listing(others, 3)}." if others else sentence


def _unanswered(e: Evaluation) -> Iterator[str]:
    words = Vocabulary(e)
    ordered = sorted(e.models, key=lambda model: model.name != e.focus_name)
    shares = {model.name: share_unanswered(model) for model in ordered}
    gaps = [(words.model(name), percent(share)) for name, share in shares.items() if share >= _NOTABLE_SHARE]
    if not gaps:
        return
    (who, share), *others = gaps
    clauses = [f"{who} gives no valid answer for {share} of the {words.row.many}"]
    clauses += [f"{who} for {share}" for who, share in others]
    yield f"{listing(clauses, 3)}. Those count as wrong, but not as false alarms."


def _weighting(e: Evaluation, column: str) -> str:
    weighted = f"Scores and counts are weighted by {quoted(column)}"
    if count(e.focus.total) == count(e.focus.rows):
        return f"{weighted}."
    return f"{weighted}, which turns {plural(e.focus.rows, 'row')} into {Vocabulary(e).row.count(e.focus.total)}."


def _runs(e: Evaluation) -> Iterator[str]:
    runs = {model.name: len(model.runs) for model in e.models if model.runs}
    if len(runs) == len(e.models) and len(set(runs.values())) == 1:
        yield f"Scores and counts are means over {plural(runs[e.focus_name], 'training run')}."
    elif runs:
        each = (f"{number:,} for {Vocabulary(e).model(name)}" for name, number in runs.items())
        yield f"Scores and counts are means over training runs: {listing(each, 4)}."


def _thresholds(e: Evaluation) -> Iterator[str]:
    words = Vocabulary(e)
    if e.objective.target is not None:
        whose = "Each model’s" if e.comparisons else "The"
        yield f"{whose} threshold is set for it to {target(e)}."
    given = e.scope.thresholds
    if len(given) == len(e.models) and len(set(given.values())) == 1:
        yield f"The threshold is set to {given[e.focus_name]:g}."
    elif given:
        first = sorted(given, key=lambda name: name != e.focus_name)
        yield f"The threshold is set to {listing((f'{given[name]:g} for {words.model(name)}' for name in first), 4)}."
