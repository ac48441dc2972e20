"""What stands above and below a block of rows in a table made by hand: titles, units, summaries and remarks."""

from collections.abc import Sequence
from dataclasses import dataclass

from f1report.reading.rows.label_use import LabelUse
from f1report.reading.spelling import as_code, list_items, shape
from f1report.reading.table import Table
from f1report.reading.vocabulary import NAME_WORDS, REMARK, TOTAL, UNIT, class_column, is_summary, squash

Cells = dict[str, str]
_FEW, _SOME = 0.05, 0.3  # shares of rows
_FEWEST_SUMMED = 5


def is_figure(cell: str) -> bool:
    return as_code(cell.rstrip("% ")) is not None


@dataclass(frozen=True)
class Margins:
    """`main` is the truth, or else the first prediction, and `others` are the remaining predictions."""

    table: Table
    main: str
    others: Sequence[str]
    id_column: str | None
    use: LabelUse

    def is_plainly_data(self, cells: Cells) -> bool:
        """From the label columns alone."""
        said = (cells[other] for other in self.others)
        return self.use.recurs(self.use.counts, cells[self.main]) and all(
            self.use.recurs(self.use.answers, one) for one in said
        )

    def opens_many_rows(self, cells: Cells) -> bool:
        """Is its first cell an ordinary value there, such as the N of yes and no?"""
        column = next(column for column, cell in cells.items() if cell)
        return self.table.sample(column).count(cells[column]) > max(1, self.use.blocks)

    def foot(self, rows: Sequence[Cells]) -> int:
        """How many of the rows, which are given from the bottom up, lie below the data."""
        found, unbroken = 0, True
        for number, cells in enumerate(rows, 1):
            if not any(cells.values()):
                found, unbroken = number, True
            elif not cells[self.main] and not self._has_id(cells):
                continue
            elif self._has_id(cells) or not (self._is_aside(cells) or self._is_footer(cells)):
                break
            elif unbroken := unbroken and self._is_footer(cells):
                found = number
        return found

    def is_heading(self, cells: Cells) -> bool:
        """A row of units, types or descriptions under the header."""
        label = cells[self.main]
        if self._has_id(cells) or list_items(label) or len(cells) == 1 or not self._is_new(cells):
            return False
        numeric = [c for c in cells if (below := self.table.sample(c)[1:]) and all(map(is_figure, below))]
        wordy = len(numeric) > 1 and not any(is_figure(cells[column]) for column in numeric)
        odd_one_out = sum(map(bool, map(UNIT.fullmatch, self.use.counts))) == 1
        typed = (UNIT.fullmatch(cell) or cell.casefold() == "name" for cell in cells.values() if cell)
        plain_word = label.casefold() in NAME_WORDS and self.use.new_labels > _FEW
        units = odd_one_out and bool(UNIT.fullmatch(label)) and all(typed) and not plain_word
        return wordy or units or (self._is_foreign(cells) and self._is_out_of_place(cells))

    def _is_footer(self, cells: Cells) -> bool:
        label, said = cells[self.main], [cells[other] for other in self.others]
        opening, *rest = filter(None, cells.values())
        if is_summary(opening) and any(map(is_figure, rest)) and all(is_figure(c) or is_summary(c) for c in rest):
            return self._is_summary(cells, opening)
        unnamed = self.id_column is not None and not cells[self.id_column] and self._is_new(cells)
        if all(map(is_figure, (label, *said, *rest))) and (unnamed or self._is_sum_of_ones(label, said)):
            return True
        if not self._is_foreign(cells) or len(cells) == 1:
            return False
        remark = REMARK.fullmatch(label) and (not rest or (self.use.has_truth and ": " in label))
        named_figure = self._is_tally(cells) and label[:1].isalpha() and self.use.new_labels < _SOME
        return bool(remark or named_figure or (len(rest) <= len(said) and self._is_out_of_place(cells)))

    def _is_summary(self, cells: Cells, word: str) -> bool:
        """Any such word may be an id or a class too, with a score beside it."""
        if word != cells[self.main] and word in (cells[other] for other in self.others):
            return (
                is_figure(cells[self.main]) and not self.use.is_class(cells[self.main]) and not self.use.is_answer(word)
            )
        if word != cells[self.main]:
            whole = self.use.is_class(cells[self.main]) and all(
                self.use.is_answer(cells[other]) for other in self.others
            )
            return not whole and not self.opens_many_rows(cells)
        if squash(word) in (squash(label) for prefix, label in map(class_column, cells) if prefix or not self.others):
            return False
        if TOTAL.fullmatch(word) or word == "All":
            return self._is_new(cells)
        among_numbers = sum(map(is_figure, self.use.counts)) > 1
        beside_a_figure = self.use.agree and any(is_figure(cells[other]) for other in self.others)
        among_recurring = (
            not self.others and sum(map(self.use.is_class, self.use.counts)) > 1 and self.use.new_labels < _FEW
        )
        return not self.use.is_class(word) and (among_numbers or beside_a_figure or among_recurring)

    def _is_out_of_place(self, cells: Cells) -> bool:
        """A phrase among classes that are single words. A rare class that a model got wrong must never pass for one."""
        label = cells[self.main]
        phrase = " " in label and not any(" " in other for other in self.use.counts if self.use.is_class(other))
        return (phrase or is_summary(label)) and self.use.foreign_rows_are_unlikely

    def _is_aside(self, cells: Cells) -> bool:
        """No data, if an empty row sets it apart."""
        return self._is_tally(cells) or (self.use.agree and self._is_foreign(cells))

    def _is_tally(self, cells: Cells) -> bool:
        """It has figures where answers belong."""
        return self.use.agree and all(is_figure(cells[o]) and not self.use.is_answer(cells[o]) for o in self.others)

    def _is_sum_of_ones(self, label: str, said: list[str]) -> bool:
        ones = self.use.counts.get("1", 0)
        fits = (
            set(self.use.counts) == {"0", "1", label} and label.isdecimal() and min(int(label), ones) >= _FEWEST_SUMMED
        )
        return fits and self.use.counts[label] == 1 and bool(said) and not {"0", "1"} & {*said}

    def _is_new(self, cells: Cells) -> bool:
        """Its label is in no other block's data, and no model gave another class for it."""
        label, said = cells[self.main], [cells[other] for other in self.others]
        alone = (
            0 < self.use.counts.get(label, 0) <= self.use.blocks and self.use.answers.get(label, 0) <= self.use.blocks
        )
        answered = any(map(self.use.is_answer, {*said} - {label}))
        return alone and (label in said) == (label in self.use.answers) and not answered

    def _is_foreign(self, cells: Cells) -> bool:
        return not self.use.is_class(cells[self.main]) and not any(self.use.is_answer(cells[o]) for o in self.others)

    def _has_id(self, cells: Cells) -> bool:
        """One that holds a number, as no word of a footer does."""
        own = cells[self.id_column] if self.id_column else ""
        shapes = list(map(shape, self.table.sample(self.id_column or "", 20))) if own else []
        return "0" in shape(own) and not is_summary(own) and (" " not in own or shapes.count(shape(own)) > 1)
