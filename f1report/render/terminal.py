"""What the command prints."""

from collections.abc import Iterator, Sequence

from f1report.analysis.evaluation import Evaluation
from f1report.metrics import METRICS
from f1report.render.cells import VERDICT_WORDS, change, display_width, shown_models, span
from f1report.text import capital, listing, plain, printable, quoted

_MOST_MODELS = 20


def summary(e: Evaluation) -> str:
    v = e.verdict
    read = [
        f"{printable(o.title)}: "
        + "; ".join(f"{role} {listing(map(quoted, names), 3)}" for role, names in o.columns.items())
        for o in e.origins[:_MOST_MODELS]
    ]
    blocks = [
        [v.headline, *v.reasons],
        table(e),
        [*(f"- {finding.sentence}" for finding in e.findings), *_even_segments(e)],
        [f"{'PASS' if g.passed else 'FAIL'}  {printable(g.rule)}  {printable(g.model)}: {g.detail}" for g in e.gates],
        [
            *(f"Read {line}" for line in read),
            *(f"Note: {note}" for note in e.notes),
            *(f"Tip: {hint}" for hint in e.hints),
        ],
    ]
    return plain("\n\n".join("\n".join(block) for block in blocks if block))


def _even_segments(e: Evaluation) -> Iterator[str]:
    for column, segments in e.focus.segments.items():
        if not any(segment.against_rest.verdict == "worse" for segment in segments.values()):
            yield f"- No segment of {quoted(column)} lags the rest beyond chance."


def table(e: Evaluation) -> list[str]:
    headline, *others = (METRICS[key] for key in e.key_metrics)
    rows = [
        [
            "Model",
            capital(headline.title),
            "95% range",
            *(capital(m.title) for m in others),
            *(["Change"] if e.comparisons else []),
        ]
    ]
    for model in shown_models(e, _MOST_MODELS):
        own, comparison = model.metrics[headline.key], e.comparison(model.name)
        rows.append(
            [
                printable(model.name, 40),
                headline.show(own.value),
                span(headline, own),
                *(m.show(model.metrics[m.key].value) for m in others),
            ]
        )
        if e.comparisons:
            rows[-1].append(
                f"{change(comparison.overall)}, {VERDICT_WORDS[comparison.overall.verdict]}"
                if comparison
                else "baseline"
            )
    return _aligned(rows)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell + " " * (width - display_width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]
