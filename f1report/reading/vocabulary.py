"""The column names that people use, and what they mean."""

import re
from functools import lru_cache

INDEX = "(index)"


@lru_cache(maxsize=4096)
def squash(name: str) -> str:
    """A name without case, spaces, dots, dashes and underscores, or the number that a repeat was given."""
    return re.sub(r"[\s._\-#]", "", re.sub(r" \(\d\)$", "", name)).casefold()


def _names(spaced: str) -> tuple[str, ...]:
    return tuple(map(squash, spaced.split()))


TRUTH = _names(
    "y_true true_label true_labels true truth actual ground_truth true_class gold expected obs y_test true_y "
    "actual_label actual_class gold_label gold_labels observed ground_truth_label label_true actuals reference"
)
PREDICTION = _names(
    "y_pred predicted_label predicted_labels pred_label pred_labels prediction predictions predicted pred preds "
    "predict predicted_class pred_class prediction_label y_hat pred_y y_predicted label_pred estimate"
)
# The truth, unless the truth is known to be elsewhere; then the prediction.
EITHER = _names("target targets label labels class label_ids")
# Best first. Those from prediction_score on may be the confidence in the answer, whichever class that is.
SCORE = _names(
    "y_pred_proba y_pred_prob y_proba y_prob pred_proba predict_proba pred_prob predicted_probability probability "
    "probabilities proba probas prob probs y_score logit logits prediction_score score scores confidence"
)
CONFIDENCE = _names("confidence prediction_score")
ROW_NUMBER = _names(f"{INDEX} idx index")
MODEL = _names("model model_name")
COUNT = _names("count n counts cnt freq count(*) count(1) count_star()")
SPLIT = _names("split subset set partition dataset phase")
KNOWN = frozenset((*TRUTH, *PREDICTION, *EITHER, *SCORE, "id"))

# What stands in a row that is not data.
TOTALS = ("total", "totals", "subtotal", "sub-total", "grand total", "gesamt", "summe")
SUMMARIES = ("sum", "average", "avg", "mean", "overall", "all", "count", "accuracy", "precision", "recall", "f1")
TOTAL = re.compile(rf"(?i)(.+ )?({'|'.join(TOTALS)})( (rows|count|\(.*\)))?:?")
_METRIC = re.compile(
    rf"(?i)((macro|micro|weighted|balanced|roc|true|false|number of|no\.?)[ _-])?({'|'.join(SUMMARIES)}|f1?[ _-]?score"
    r"|auc|mcc|kappa|specificity|sensitivity|support|(?-i:[TF][PN])|(in)?correct|wrong|errors?( rate)?|rows|n"
    r"|(?<=e )(posi|nega)tives?)[ :=%]*"
)
_TYPES = "units?|str(ing)?|object|bool(ean)?|n?(var)?char|nullable|numeric|discrete|category|class|label"
UNIT = re.compile(
    rf"(?i)[(\[].*[)\]]|<(chr|dbl|int|fct|lgl)>|[-=+: ]{{2,}}|%|((big)?int(eger)?|float)\d*|({_TYPES})(\(.*\))?"
)
FOOTER = re.compile(r"(?i)\d+ rows?\b.*|==> .* <==|(generated|exported|created|source|notes?)[ :].*")
REMARK = re.compile(r"(?i)[#*(©`].*|[-=+| ]{3,}|.*\S: .*|[^ ,;|]+( +[^ ,;|]+){3,}.*|.* \d{4}-\d\d-\d\d.*|end( of \w+)?")

_ID = _names("id uid uuid guid filename image_path file_path path row_index")
_ID_ENDING = re.compile(r"(?i:[\s._-]id)$|[a-z]I[dD]$")
_NO_ROW_ID = re.compile(
    r"(label|class|target|category|true|pred|predicted|prediction|model|run|experiment|fold|batch)id"
)
_SCORE_WORD = r"(?:pred(?:ict(?:ed|ion)?)?[ _.-]?)?(?:probabilit(?:y|ies)|probas?|probs?|scores?|logits?|confidence)"
_BEFORE_CLASS = re.compile(
    rf"\.?((?:y[ _.]?)?(?:{_SCORE_WORD}|prediction|predicted|pred|p))(?:[ _.:-]|(?=\d)|(?=[(\[]))\s*(.+)",
    re.IGNORECASE | re.DOTALL,
)
_GLUED = re.compile(r"(p|X(?=\d))(-?\d+|[A-Z].*)")  # as H2O and R write them
_AFTER_CLASS = re.compile(rf"(.+?)[ _.-]({_SCORE_WORD}|pred)", re.IGNORECASE | re.DOTALL)
_TRUE_LABEL = re.compile(r"(?:y[ _.]?)?(?:true|truth|actual|gold)[ _.:-](.+)|(.+)[ _.-]true", re.IGNORECASE)
# Words that name a column of labels, though not whether they are the true ones.
NAME_WORDS = _names(
    "label class pred predicted prediction target truth category categories species answer outcome result output "
    "response guess value type name tag topic intent sentiment emotion diagnosis status grade language genre rating "
    "quality survived"
)
_COUNTED = "rows?|records?|cases?|examples?|samples?|items?|obs"
_COUNT = re.compile(
    rf"(?i)(({_COUNTED})[ _.]?)?count|count(\(.*\)| of .*)|((n|nb|no|num|number of|total)[ _.]*)?({_COUNTED})"
    r"|total|size|len|num(ber)?|frequency|support|tally|f0_|_c(ol)?\d+|\(column \d+\)"
)
# R calls a bare vector x, and columns with no name V1, V2...
_NAME = re.compile(rf"(?i)[xy]|V[12]|(.*[ _.-])?({'|'.join(NAME_WORDS)})s?([ _.-].*)?")


def sounds_like_a_count(name: str) -> bool:
    """As people, pandas and SQL engines call one."""
    return bool(_COUNT.fullmatch(name))


def is_summary(cell: str) -> bool:
    """A word that stands beside a figure below a table."""
    return bool(TOTAL.fullmatch(cell) or _METRIC.fullmatch(cell))


def sounds_like_a_name(cell: str) -> bool:
    """Of a column that holds labels."""
    return bool(_NAME.fullmatch(cell))


def id_rank(name: str) -> int | None:
    """How good a row id a column's name promises: 0 is best."""
    plain = squash(name)
    if plain == "id":
        return 0
    if sounds_like_a_count(name):  # as in "Count of id"
        return None
    if plain in _ID or (_ID_ENDING.search(name) and not _NO_ROW_ID.fullmatch(plain) and not class_column(name)[0]):
        return 1
    return 3 if name == INDEX else 2 if plain in ROW_NUMBER else None


def class_column(name: str) -> tuple[str, str]:
    """`prob_spam` is ("prob", "spam"), and `spam` is ("", "spam")."""
    if found := _GLUED.fullmatch(name) or _BEFORE_CLASS.fullmatch(name):
        return squash(found[1]), re.sub(r"^[(\[](.+)[)\]]$", r"\1", found[2])
    if found := _AFTER_CLASS.fullmatch(name):
        return squash(found[2]), found[1]
    return "", name


def true_label(name: str) -> str | None:
    """`true_joy` is the truth for the label joy."""
    found = _TRUE_LABEL.fullmatch(name)
    return found and (found[1] or found[2])
