"""What the page is made of. A section is a list of blocks, and each kind of block has a template in templates/page/.

A block holds finished text. Nothing is computed or chosen after it is made.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from f1report.render.styles import Style


class Block:
    template: ClassVar[str]


@dataclass(frozen=True)
class Heading(Block):
    template = "heading"
    text: str
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph(Block):
    template = "paragraph"
    text: str
    look: Literal["", "note", "question"] = ""
    lead: str = ""  # in bold, before the text


@dataclass(frozen=True)
class Bullets(Block):
    template = "bullets"
    items: Sequence[str]
    look: Literal["", "note"] = ""


class Link(NamedTuple):
    anchor: str
    text: str


class Linked(NamedTuple):
    """A sentence, and the ways to its evidence."""

    text: str
    links: Sequence[Link]
    label: str = ""


@dataclass(frozen=True)
class Findings(Block):
    template = "findings"
    items: Sequence[Linked]


@dataclass(frozen=True)
class Fold(Block):
    """Closed until it is clicked, linked to, searched or printed."""

    template = "fold"
    summary: str
    blocks: Sequence[Block]


class Column(NamedTuple):
    title: str
    small: str = ""
    # Names and prose are set left. On a phone, prose and long names have lines of their own, and spare figures go.
    kind: Literal["figure", "spare", "name", "long-name", "prose"] = "figure"


class Cell(NamedTuple):
    text: str = ""
    small: str = ""
    tone: str = ""  # a style: "better", "worse", "grew", "shrank", or "wordy" for small print that may wrap
    marker: Style | None = None
    bar: int = 0  # the length of a bar behind the text, in percent


class Row(NamedTuple):
    """A heading, and a line of cells for each model, or just one line."""

    head: Cell
    lines: Sequence[Sequence[Cell]]
    anchor: str = ""
    picked: bool = False


@dataclass(frozen=True)
class Table(Block):
    """On a phone, each row's heading stands above its figures, so that up to five columns of them stay in view."""

    template = "table"
    label: str
    columns: Sequence[Column]  # the first is that of the headings
    rows: Sequence[Row]
    compact: bool = False  # its headings and figures are so short that they share a line even there


class Segment(NamedTuple):
    look: str  # "right", "wrong" or "passed"
    percent: float


class StackedBar(NamedTuple):
    label: str
    value: str
    segments: Sequence[Segment]
    picked: bool = False


@dataclass(frozen=True)
class StackedBars(Block):
    """A chart of shares that add up to the whole."""

    template = "stacked_bars"
    title: str
    how_to_read: str
    legend: dict[str, str]  # by look
    bars: Sequence[StackedBar]


class Tile(NamedTuple):
    figure: str
    name: str
    meaning: str
    small: str
    right: bool


@dataclass(frozen=True)
class Tiles(Block):
    """Counts of outcomes, each with what it means."""

    template = "tiles"
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Formula(Block):
    template = "formula"
    name: str
    top: str
    bottom: str
    worked: str  # with this report's numbers; empty where it is undefined


@dataclass(frozen=True)
class MetricFold(Block):
    """A metric's name and value, which open to its explanation."""

    template = "metric"
    key: str
    title: str
    value: str
    span: str
    question: str
    blocks: Sequence[Block]
