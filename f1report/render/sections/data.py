"""How the data was read."""

from collections.abc import Iterator

from f1report.analysis.evaluation import Evaluation
from f1report.render.blocks import Block, Bullets, Cell, Column, Row, Table
from f1report.text import plural, quoted
from f1report.wording.notes import notes
from f1report.wording.page import data as words

_MOST_FILES = 40
_MOST_NOTES = 40


def blocks(e: Evaluation) -> Iterator[Block]:
    rows = []
    for origin in e.origins[:_MOST_FILES]:
        head = Cell(quoted(origin.title), f"SHA-256 {origin.checksum}" if origin.checksum else "")
        rows.append(Row(head, [[Cell(f"{origin.rows:,}"), Cell(words.columns_used(origin))]]))
    if rows:
        yield Table("Files", [Column("File"), Column("Rows", kind="prose"), Column("Columns", kind="prose")], rows)
    unlisted = [f"Not listed: {plural(len(e.origins) - len(rows), 'more file')}."] if len(rows) < len(e.origins) else []
    yield Bullets([*unlisted, words.about_classes(e), *notes(e)[:_MOST_NOTES], *words.methods(e)], "note")
