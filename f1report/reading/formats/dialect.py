"""How a line of text splits into cells, and which of its quotes are quotes."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from f1report.reading.formats import bits

csv.field_size_limit(1 << 30)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    separators: int = 0  # in a whole row, once the header is known

    def records(self, lines: Iterable[str]) -> Iterator[tuple[list[str], list[str]]]:
        """Each row, with the lines that it came from."""
        source, record = iter(lines), list[str]()
        again: deque[str] = deque()

        def remembered() -> Iterator[str]:
            while line := again.popleft() if again else next(source, ""):
                record.append(line)
                yield line

        reader = self.reader(remembered())
        while (row := next(reader, None)) is not None:
            if '"' in record[0] and (mended := self._mended(row, record)):
                again.extendleft(reversed(record[1:]))
                row, record[:], reader = next(self.reader([mended])), [mended], self.reader(remembered())
            yield row, record.copy()
            record.clear()

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=strict)

    def closes_its_quotes(self, lines: list[str]) -> bool:
        try:
            list(self.reader(lines, strict=True))
        except csv.Error:
            return False
        return True

    def _mended(self, row: list[str], record: list[str]) -> str | None:
        """The first line as a row of its own, if the usual rules for quotes do not fit it."""
        line, fits = record[0], not self.separators or len(row) == self.separators + 1
        if fits and len(record) == 1 and "\\" not in line and line.count('"') % 2 == 0:
            return None
        valid = fits and self.closes_its_quotes(record)
        if '\\"' in line and not valid:  # Spark and R put a backslash before a quote
            doubled = re.sub(r'\\(["\\])', lambda found: found[1].replace('"', '""'), line)
            if self.closes_its_quotes([doubled]):
                return doubled
        if not (self._are_rows(record) if valid else self._is_plain(record)):
            return None
        return self.delimiter.join('"' + cell.replace('"', '""') + '"' for cell in self._split(line)) + "\n"

    def _is_plain(self, record: list[str]) -> bool:
        """Tab-separated text is often written with no quoting at all, and a lone quote may be a token or a ditto."""
        whole = all(len(self._split(line)) - 1 == self.separators > 0 for line in record[:2] if line.strip())
        return whole and record[0].endswith("\n") and (self.delimiter in "\t " or '"' in self._split(record[0]))

    def _are_rows(self, record: list[str]) -> bool:
        """Two stray quotes, and not one cell of several lines?"""
        first, *rest = (self._split(line) for line in record if line.strip())
        full = all(len(cells) == len(first) and cells[0] and any(cells[1:]) for cells in rest)
        if not (rest and full and first[-1] and "".join(record).count('"') == 2 and self._is_plain(record)):
            return False
        return self.delimiter in "\t " or ('"', '"') in zip(first, rest[-1], strict=True)

    def _split(self, line: str) -> list[str]:
        return line.removesuffix("\n").split(self.delimiter)

    def is_regular(self, block: bytes) -> bool:
        """Does every quote open or close a whole cell? Arrow reads any other in silence, and may swallow rows."""
        if b'"' not in block:
            return True
        data = np.frombuffer(b"".join([b"\n", block, b"\n" * (64 - (len(block) + 1) % 64)]), np.uint8)
        quote, line_end, separator = (bits.of(data == ord(mark)) for mark in ('"', "\n", self.delimiter))
        inside, boundary = bits.odd_so_far(quote), line_end | separator
        opening, closing = quote & inside, quote & ~inside
        strays = (opening & ~bits.after(boundary | quote)) | (closing & ~bits.before(boundary | quote))
        if strays.any() or inside[-1] >> 63:
            return False
        may_be_plain = self.delimiter in "\t " or (opening & bits.after(boundary) & bits.before(boundary)).any()
        return not (may_be_plain and (line_end & inside).any() and self._joins_rows(data))

    def is_unquoted(self, block: bytes) -> bool:
        """Does no cell start with a quote? Or is it tab-separated, with one whole row on each line?"""
        starts = (f'{edge}{space}"'.encode() for edge in (self.delimiter, "\n") for space in ("", " "))
        if not block.startswith((b'"', b" ")) and not any(start in block for start in (*starts, b'  "')):
            return True
        if self.delimiter != "\t" or not self.separators:
            return False
        counts, lengths, _ = self._lines(np.frombuffer(b"\n" + block + b"\n", np.uint8))
        return bool((counts[lengths > 1] == self.separators).all())

    def _joins_rows(self, data: Any) -> bool:
        """Is there a line break inside quotes, between two lines that are each a whole row?"""
        counts, _, ends = self._lines(data)
        whole = counts == self.separators
        inside = np.searchsorted(np.flatnonzero(data == ord('"')), ends[1:-1]) % 2 == 1
        return self.separators > 0 and bool((whole[:-1] & inside & whole[1:]).any())

    def _lines(self, data: Any) -> tuple[Any, Any, Any]:
        """The separators on each line, its length, and where the line ends are."""
        ends = np.flatnonzero(data == ord("\n"))
        return np.diff(np.searchsorted(np.flatnonzero(data == ord(self.delimiter)), ends)), np.diff(ends), ends
