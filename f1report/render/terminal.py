"""What the command prints."""

from collections.abc import Iterator

from f1report.analysis.evaluation import Evaluation
from f1report.predictions import Origin
from f1report.text import bare, display_width, listing, plain, printable, quoted
from f1report.wording import cover
from f1report.wording.findings import new_findings
from f1report.wording.gates import gate_list
from f1report.wording.notes import notes
from f1report.wording.tables import Table, model_table
from f1report.wording.verdict import verdict

_MOST_MODELS = 20
_MOST_FILES = 6


def summary(e: Evaluation) -> str:
    first_screen = verdict(e)
    facts = {fact.section: fact.sentence for fact in first_screen.facts}
    points = [facts.get("trend"), *new_findings(e), *_all_clear(e), facts.get("thresholds")]
    blocks = [
        [cover.title(e) if e.cover.title else "", *cover.about(e), bare(cover.meta_line(e))],
        [first_screen.headline, *first_screen.reasons, *first_screen.cautions],
        [*aligned(model_table(e, _MOST_MODELS)), first_screen.scope, *first_screen.small_print],
        [f"- {sentence}" for sentence in points if sentence],
        list(_gates(e)),
        [
            *_read(e.origins),
            *(f"Note: {note}" for note in notes(e)),
            *(f"Tip: {hint}" for hint in e.hints),
        ],
    ]
    paragraphs = ["\n".join(filter(None, block)) for block in blocks]
    return plain("\n\n".join(filter(None, paragraphs)))


def aligned(table: Table) -> list[str]:
    """The lines of a table in a font of fixed width."""
    rows = [[bare(column.title) for column in table.columns]]
    rows += [[bare(cell.text) for cell in row] for row in table.rows]
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        padded = [cell + " " * (width - display_width(cell)) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join(padded).rstrip())
    return [*lines, table.footnote] if table.footnote else lines


def _all_clear(e: Evaluation) -> Iterator[str]:
    """That --weak-spots or a column of --by was looked at, where nothing else would show it."""
    if e.sought_weak_spots and not e.weak_spots:
        yield "The search found no weak spot beyond chance, though it can miss a small one."
    comparison = e.main_comparison
    fell = {change.place.column for change in comparison.regressions} if comparison else set()
    for column, segments in e.focus.segments.items():
        lags = any(segment.against_rest.verdict == "worse" for segment in segments.values())
        if not lags and column not in fell:
            yield f"No segment of {quoted(column)} lags the rest beyond chance."


def _gates(e: Evaluation) -> Iterator[str]:
    for line in gate_list(e, len(e.gates)).lines:
        yield f"{'PASS' if line.passed else 'FAIL'}  {bare(line.rule)}: {line.detail}"


def _read(origins: tuple[Origin, ...]) -> Iterator[str]:
    """Which columns were used. Files that were read alike share a line."""
    files_by_columns: dict[str, list[str]] = {}
    for origin in origins:
        columns = "; ".join(f"{role} {listing(map(quoted, names), 3)}" for role, names in origin.columns.items())
        files_by_columns.setdefault(columns, []).append(printable(origin.title))
    for columns, files in list(files_by_columns.items())[:_MOST_MODELS]:
        yield f"Read {listing(dict.fromkeys(files), _MOST_FILES)}: {columns}"
