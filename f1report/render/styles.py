"""Colours and shapes. A model keeps its own everywhere, and colour is never the only signal."""

from typing import NamedTuple

from f1report.analysis.evaluation import Figures
from f1report.render.cells import ranked_models

INK, MUTED = "#1c2126", "#59626b"
SOLID, DASHED, DOTTED = (1, 0), (6, 4), (2, 3)


class Style(NamedTuple):
    color: str
    shape: str = "circle"
    dash: tuple[int, int] = SOLID
    width: float = 2

    @property
    def glyph(self) -> str:
        return {"circle": "●", "square": "■", "triangle-up": "▲", "diamond": "◆", "triangle-down": "▼", "cross": "✚"}[
            self.shape
        ]

    @property
    def border(self) -> str:
        return {SOLID: "solid", DASHED: "dashed", DOTTED: "dotted"}[self.dash]


# Okabe and Ito's colours, which stay apart for colour-blind readers.
_BASELINE = Style("#6b7480", "square", DASHED)
_MODELS = (
    Style("#0072b2"),
    Style("#d55e00", "triangle-up", DOTTED),
    Style("#009e73", "diamond"),
    Style("#cc79a7", "triangle-down", DASHED),
    Style("#e69f00", "cross", DOTTED),
)
_ALSO_RAN = Style("#8d96a0")
DRAWN_MODELS = len(_MODELS) + 1

GUIDE = Style("#b9bec4", width=1)
MARKER = Style(INK, dash=DOTTED, width=1)
METRIC_LINES = {
    "f1": Style(INK, width=2.5),
    "precision": Style("#7b4fa3", dash=DASHED),
    "recall": Style("#8c6d1f", dash=DOTTED),
}


def model_styles(e: Figures) -> dict[str, Style]:
    ranked = [model.name for model in ranked_models(e) if model.name != e.baseline or not e.comparisons]
    return dict.fromkeys(ranked, _ALSO_RAN) | {e.baseline: _BASELINE} | dict(zip(ranked, _MODELS, strict=False))
