"""Metrics of one class, each a function of its four outcomes."""

from f1report.metrics.counts import Outcomes, Share
from f1report.metrics.definition import ClassMetric


def _f_score(o: Outcomes, beta: float) -> Share:
    # Scaled so that the dearer mistake counts as one, which keeps hits + misses a number of examples.
    dearer = max(beta**2, 1)
    return Share(o.tp, (beta**2 * o.fn + o.fp) / dearer, weight=(1 + beta**2) / dearer)


PRECISION = ClassMetric(
    key="precision",
    title="precision",
    compute=lambda o: Share(o.tp, o.fp),
    question="When the model says {label}, how often is it right?",
    in_general="When the model names a $class, how often is it right",
    formula="{TP} / ({TP} + {FP})",
    reading="It said {label} on {said:item} and was right on {TP}.",
    misleads="A model that speaks up only when certain has high precision, however much it misses.",
    undefined="never predicted",
)

RECALL = ClassMetric(
    key="recall",
    title="recall",
    compute=lambda o: Share(o.tp, o.fn),
    question="Of everything that really is {label}, how much does the model find?",
    in_general="What share of a $class does the model find",
    formula="{TP} / ({TP} + {FN})",
    reading="The test set has {support:label}, and the model found {TP}.",
    misleads="A model that always gives this answer has perfect recall, however many false alarms it raises.",
    undefined="none to find",
)

F1 = ClassMetric(
    key="f1",
    title="F1",
    compute=lambda o: _f_score(o, 1),
    question="How well does the model find {label} while avoiding false alarms?",
    in_general="How well does the model find a $class while avoiding false alarms",
    formula="(2 × {TP}) / (2 × {TP} + {FP} + {FN})",
    reading="It found {TP:label}, missed {FN} and raised {FP:false alarm}.",
    misleads="It prices a miss and a false alarm alike, and gives no credit for what is rightly passed over.",
    undefined="none to find, and none flagged",
)

SPECIFICITY = ClassMetric(
    key="specificity",
    title="specificity",
    compute=lambda o: Share(o.tn, o.fp),
    averages=(),
    in_every_class=False,
    applies=lambda task: task.kind.has_true_negatives,
    needs="counts true negatives, and entities have none",
    question="Of everything that is not {label}, how much does the model rightly pass over?",
    formula="{TN} / ({TN} + {FP})",
    reading="Of the {others:item} that are not {label}, it passed over {TN} and raised {FP:false alarm}.",
    misleads="When the $class is rare, a specificity near 100% can still mean more false alarms than finds.",
    undefined="nothing to pass over",
)


def fbeta(beta: float) -> ClassMetric:
    """F-beta, in which a miss weighs beta² false alarms."""
    return ClassMetric(
        key="fbeta",
        title="F-beta",
        compute=lambda o: _f_score(o, beta),
        parameters={"β": beta},
        averages=("macro",),
        question="How well is {label} found, when misses and false alarms have different prices?",
        in_general="How well is a $class found when misses and false alarms have different prices",
        formula="((1 + {β}²) × {TP}) / ((1 + {β}²) × {TP} + {β}² × {FN} + {FP})",
        reading="Beta is {β}, so each miss (there were {FN}) weighs {β}² times as much as a false alarm ({FP}).",
        misleads="It is only as good as the choice of beta, and scores with different betas cannot be compared.",
        undefined=F1.undefined,
    )


CLASS_METRICS = (F1, PRECISION, RECALL, SPECIFICITY)
