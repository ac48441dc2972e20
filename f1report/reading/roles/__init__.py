"""Which column plays which role. An option or a name decides, and the first rows confirm it or stop the run."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from f1report import limits
from f1report.errors import InputError
from f1report.options import Options
from f1report.reading import names
from f1report.reading.entities import are_tags
from f1report.reading.names import named, normalised
from f1report.reading.preview import Preview
from f1report.reading.roles import truth as true_labels
from f1report.reading.roles.amounts import count_column, weight_column
from f1report.reading.roles.content import first_labels, holding_classes, holds_numbers, holds_words, list_width
from f1report.reading.roles.keys import id_columns, witnesses
from f1report.reading.roles.predictions import Search, candidates, model_columns, refuse_lone_confidence
from f1report.reading.roles.types import Roles, Twin
from f1report.reading.spelling import Matcher
from f1report.text import quoted

_MANY_VALUES = 20
_NONE: Sequence[str | None] = (None,)


def truth_file_roles(preview: Preview, others: Sequence[Preview], options: Options) -> Roles:
    roles = _row_roles(preview, others, options)
    free = [column for column in _free(preview, roles, options) if column not in roles.splits]
    found = true_labels.in_truth_file(preview, free or _free(preview, Roles(roles.id), options), others, options)
    truth = next(iter(found.columns), None)
    if truth:
        true_labels.refuse_other_content(preview, truth, options)
    twins = tuple(Twin("--truth", found.columns[0], other) for other in found.columns[1:])
    flags = {column: true_labels.label_of(column) for column in found.flags}
    return _completed(preview, replace(roles, truth=truth, truth_flags=flags, twins=twins), others, options)


def prediction_roles(
    preview: Preview, others: Sequence[Preview], options: Options, labels: set[str], truth_file: Roles | None
) -> Roles:
    """`labels` are the classes known so far. With a truth file, that is the first of `others`."""
    roles = _row_roles(preview, others, options)
    given = [preview.require(name, "--pred") for name in options.pred]
    given += [preview.require(name, "--score") for name in options.score if name]
    free = [column for column in _free(preview, roles, options) if column not in given]
    if truth_file is None:
        truth = true_labels.beside_predictions(preview, free, given, options)
    else:
        truth = true_labels.Truth(true_labels.named_truth(preview, free)[:1] if given or len(free) > 1 else [])
    flags = {column: true_labels.label_of(column) for column in truth.flags}
    labels = labels.union(flags.values(), *(first_labels(preview, column) for column in truth.columns))
    free = [column for column in free if column not in truth.columns and column not in flags]
    name = truth_file.truth if truth_file else next(iter(truth.columns), None)
    search = Search(preview, options, free, Matcher(sorted(labels)), name)
    found = given[:1] if options.pred else candidates(search)
    if truth_file:  # a column named after a label is that label's flag or score, even if the label is called "target"
        found = [column for column in found if column not in truth_file.truth_flags]
    roles = _with_best_pair(preview, replace(roles, truth_flags=flags), truth.columns, found, search)
    if roles.truth and truth_file is None:
        true_labels.refuse_other_content(preview, roles.truth, options)
    return _completed(preview, roles, others[:1] if truth_file else [], options)


def _with_best_pair(preview: Preview, roles: Roles, truths: Sequence[str], found: list[str], search: Search) -> Roles:
    """The roles with a truth and a prediction that share labels. Other candidates that do must say the same."""

    def share_labels(truth: str | None, prediction: str | None) -> bool:
        classes = Matcher(first_labels(preview, truth)) if truth else search.classes
        return prediction is None or any(label in classes for label in first_labels(preview, prediction))

    def worth(pair: tuple[str | None, str | None]) -> tuple[bool, ...]:
        return share_labels(*pair), *(holds_words(preview, column) for column in pair if column)

    truth, prediction = max(product(truths or _NONE, found or _NONE), key=worth)
    twins = [Twin("--truth", truth, c) for c in truths if truth and c != truth and share_labels(c, prediction)]
    twins += [Twin("--pred", prediction, c) for c in found if prediction and c != prediction and share_labels(truth, c)]
    search = replace(search, free=[column for column in search.free if column not in found])
    models = model_columns(search, prediction)
    refuse_lone_confidence(search, models[0])
    is_weak = prediction and normalised(prediction) in (*names.EITHER, normalised(search.truth or ""))
    if (
        is_weak
        and not search.options.pred
        and (models[0].scores or holding_classes(preview, search.free, search.classes))
    ):
        models = (replace(models[0], may_be_truth=True),)
    return replace(roles, truth=truth, models=models, twins=tuple(twins))


def _row_roles(preview: Preview, others: Sequence[Preview], options: Options) -> Roles:
    """The roles that say which example a row is, whose, and whether it is wanted."""
    given = (options.truth, options.model, options.run, options.fold, options.weight, *options.pred, *options.score)
    taken = {preview.find(name) for name in (*given, options.count, *options.by, *options.where_columns)}
    is_resampled = ".row" in preview.head  # tidymodels calls the fold id or, after the repeat, id2
    resamples = [column for column in ("id", "id2") if is_resampled and column in preview.head and column != options.id]
    free = [column for column in preview.columns if column not in taken and column not in resamples]
    folds = resamples[-1:] or named(preview.columns, names.FOLD)
    runs = resamples[:-1] or named(free, names.RUN)
    group = preview.find(options.group)
    key = id_columns(preview, [column for column in free if column != group], others, options)
    return Roles(
        id=key,
        runs=tuple(runs if options.run is None else filter(None, [preview.find(options.run)])),
        fold=next((c for c in folds if c not in given), None) if options.fold is None else preview.find(options.fold),
        group=group,
        where=_conditions(preview, others, options),
        splits=tuple(named(preview.columns, (*names.SPLIT, "usage"))),
        extras={name: column for name in (*options.by, *options.show) if (column := preview.find(name))},
    )


def _free(preview: Preview, roles: Roles, options: Options) -> list[str]:
    """The columns that have no role yet. The truth may be a segment too."""
    jobs = (options.model, options.count, options.weight, *options.by)
    taken = {*map(preview.find, jobs), *roles.used}
    spare = {column for column in taken if column and normalised(column) in names.KNOWN and column not in roles.id}
    spare -= {roles.fold, *roles.runs}
    return [column for column in preview.columns if column != names.INDEX and (column not in taken or column in spare)]


def _conditions(preview: Preview, others: Sequence[Preview], options: Options) -> dict[str, list[str]]:
    """This table's share of --where: for each column, the values that are allowed."""
    found = defaultdict(list)
    for condition, name in zip(options.where, options.where_columns, strict=True):
        if "=" not in condition:
            raise InputError(f"--where {quoted(condition)} needs the form COLUMN=VALUE, as in --where split=test.")
        if preview.find(name) or not (options.has_truth_file and any(other.find(name) for other in others)):
            found[preview.require(name, "--where")].append(condition.partition("=")[2].strip())
    return dict(found)


def _completed(preview: Preview, roles: Roles, joined: Sequence[Preview], options: Options) -> Roles:
    """The roles with those that go to the columns that are left. `joined` are the files on the other side of a join."""

    def left(roles: Roles) -> list[str]:
        taken = {*roles.used, *map(preview.find, options.by), names.INDEX}
        return [column for column in preview.columns if column not in taken]

    if roles.models and options.model is None:
        roles = replace(roles, model=next(iter(named([*left(roles), *roles.where], names.MODEL)), None))
    elif roles.models and options.model:
        roles = replace(roles, model=preview.require(options.model, "--model"))
    for option, name in (("--run", options.run), ("--fold", options.fold), ("--weight", options.weight)):
        is_elsewhere = name and option != "--run" and any(other.find(name) for other in joined)
        if name and roles.models and not is_elsewhere:
            preview.require(name, option)
    roles = replace(roles, weight=weight_column(preview, left(roles), options))
    roles = replace(roles, count=count_column(preview, roles, left(roles), options))
    if options.entities is not False or names.SENTENCE_NUMBER in preview.head:
        sentences = sorted(named(preview.columns, names.SENTENCE), key=lambda column: normalised(column) == "sentence")
        roles = replace(roles, sentence=sentences[0] if sentences and _may_hold_tags(preview, roles, options) else None)
    others = [*left(roles), *filter(None, map(preview.find, options.by))]
    if joined and options.id != "":
        roles = replace(roles, witnesses=witnesses(preview, others, roles.id, joined))
    return replace(roles, features=_features(preview, others)) if options.weak_spots else roles


def _may_hold_tags(preview: Preview, roles: Roles, options: Options) -> bool:
    """Whether the sentence column is worth reading. It is long text in many tables that have no tags."""
    labels = {label for column in roles.labels for label in first_labels(preview, column)}
    return bool(options.entities or options.class_names is not None or "O" in labels or are_tags(labels))


def _features(preview: Preview, columns: list[str]) -> dict[str, bool]:
    """Those of the columns that are neither ids nor free text, each with whether it holds numbers."""
    found = {}
    for column in columns:
        cells = preview.sample(column)
        is_numeric = holds_numbers(preview, column) and not list_width(preview, column)
        is_text = len(set(cells)) > max(_MANY_VALUES, len(cells) / 2) or any(len(cell) > 100 for cell in cells)
        if names.id_rank(column) in (None, 1) and (not is_text or (is_numeric and names.id_rank(column) is None)):
            found[column] = is_numeric and names.id_rank(column) is None
        if len(found) == limits.FEATURES:
            break
    return found
