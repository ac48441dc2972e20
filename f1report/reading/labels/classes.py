"""The classes, which the truth defines, and the class that each answer stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from f1report import limits
from f1report.errors import InputError, choices
from f1report.options import Options
from f1report.reading.cells import GAPS, tidy_texts
from f1report.reading.labels.pairs import conventional_positive, usual_partner
from f1report.reading.spelling import Matcher, as_code, loosened, natural_order, spelled
from f1report.text import listing, quoted

Frequencies = Mapping[str, int]
_OTHER_GAP = re.compile(r"(?i)\(?(none|null|nil|nan|n\.?/?a\.?|blank|missing)\)?|[-–—.?]|\?+|#[A-Z/0]+[!?]|#NV")
_WRONG_COLUMN = "It is probably an id or free text; name the true labels with --truth."


def missing_texts(options: Options) -> set[str]:
    return {"", *map(spelled, tidy_texts(options.missing))}


def refuse_many_classes(subject: str, count: int) -> None:
    if count > limits.CLASSES:
        raise InputError(f"{subject} has more classes than the limit of {limits.CLASSES:,}. {_WRONG_COLUMN}")


class Classes:
    """`source` names the file that holds the truth, and `index_names` is from --class-names."""

    def __init__(
        self,
        source: str,
        truth: Frequencies,
        answers: Iterable[str],
        index_names: dict[str, str],
        options: Options,
        multilabel: bool,
    ) -> None:
        self.source, self.options, self.index_names = source, options, index_names
        self.notes: list[str] = []
        said = set(map(self._renamed, answers)) - missing_texts(options)
        self._class_of = self._merged(self._named(truth), truth, said)
        names = set(self._class_of.values())
        self._check_limits(names)
        if len(names) == 1 and not multilabel:
            names |= self._partner(min(names), said)
        self.names = tuple(sorted(names, key=natural_order))
        self.matcher = Matcher(self.names, match_case=options.ignore_case is False)
        self._codes = {name: code for code, name in enumerate(self.names)}
        # The class that a lone score is for, whatever --positive says.
        self.score_owner = None if multilabel else self._conventional_positive()
        if multilabel and options.positive is not None:
            raise InputError("--positive does not apply when a row has several labels: each is scored on its own.")
        self.positive = self.score_owner if options.positive is None else self.require(options.positive, "--positive")
        # Spellings of a gap that nothing has vouched for as a class.
        vouched = {*index_names.values(), options.positive}
        self.doubtful = [] if options.missing else [n for n in self.names if self._may_be_a_gap(n) and n not in vouched]

    def truth_code(self, text: str) -> int | None:
        return self._codes.get(self._class_of.get(text, ""))

    def answer_coder(self, answers: Iterable[str]) -> Callable[[str], int | None]:
        """None is no answer, and the code after the last class is any other answer."""
        missing = missing_texts(self.options)
        # Where the names are numbers too, a column holds names if it has one that is no index.
        numeric_names = {name for name in self.index_names.values() if name.isdigit()} - set(self.index_names)
        holds_names = bool(numeric_names) and any(spelled(text) in numeric_names for text in answers)

        @cache
        def code(text: str) -> int | None:
            if spelled(text) in missing:
                return None
            found = self.matcher.find(text if holds_names else self._renamed(text))
            return len(self.names) if found is None else found

        return code

    def column_code(self, text: str) -> int | None:
        """The class that a score column is named after."""
        return self.matcher.find_column(self._renamed(text))

    def require(self, text: str, option: str) -> int:
        (text,) = tidy_texts([text])
        for wanted in (text, self._renamed(text)):
            if (code := self.matcher.find(wanted)) is not None:
                return code
        raise InputError(f"{option} names {quoted(text)}, which is no class. {choices(text, self.names, 'classes')}")

    def _may_be_a_gap(self, name: str) -> bool:
        if name == "-1":  # for rows with no label, where the classes count from 0
            return {"0", "1"} < set(self.names) and not any(other.startswith("-") for other in {*self.names} - {name})
        return name in GAPS or (bool(_OTHER_GAP.fullmatch(name)) and len(self.names) > 2 and "+" not in self.names)

    def _renamed(self, text: str) -> str:
        return self.index_names.get(plain := spelled(text), plain)

    def _named(self, truth: Frequencies) -> dict[str, str]:
        plain, names = {text: spelled(text) for text in truth}, set(self.index_names.values())
        if not names or set(plain.values()) <= names:
            return plain
        if unknown := sorted(filter(str.isdigit, set(plain.values()) - {*self.index_names, *names})):
            known = listing(map(quoted, self.index_names))
            raise InputError(f"{self.source}: the truth holds {unknown[0]}, but --class-names names only {known}.")
        return {text: self._renamed(text) for text in truth}

    def _merged(self, labels: dict[str, str], truth: Frequencies, said: set[str]) -> dict[str, str]:
        """Spellings of one class become its commonest spelling."""
        counts: Counter[str] = Counter()
        for text, label in labels.items():
            counts[label] += truth[text]
        booleans = all(label.casefold() in ("true", "false", "0", "1") for label in counts)
        spellings = defaultdict(list)
        for label in sorted(counts, key=lambda label: (booleans and not label.isdigit(), -counts[label], label)):
            spellings[as_code(label) if booleans else loosened(label)].append(label)
        clashes = [same for same in spellings.values() if same[1:]]
        if clashes and not booleans and self._case_matters(clashes, said):
            return labels
        commonest = {label: same[0] for same in spellings.values() for label in same}
        return {text: commonest[label] for text, label in labels.items()}

    def _case_matters(self, clashes: list[list[str]], said: set[str]) -> bool:
        example = listing(map(quoted, clashes[0]))
        if self.options.ignore_case:
            self.notes.append(f"Classes that differ only in case or punctuation were merged, such as {example}.")
            return False
        if self.options.ignore_case is None and not any(len(said.intersection(same)) > 1 for same in clashes):
            raise InputError(
                f"{self.source}: the truth holds {example}, which differ only in case or punctuation. "
                "Add --ignore-case if they are one class, or --match-case if they are not."
            )
        return True

    def _check_limits(self, names: set[str]) -> None:
        if not names:
            raise InputError(f"{self.source}: no row has a true label.")
        refuse_many_classes(f"{self.source}: the truth", len(names))
        if (longest := max(map(len, names))) > limits.LABEL_LENGTH:
            cause = f"a true label has {longest:,} characters, and the limit is {limits.LABEL_LENGTH}"
            raise InputError(f"{self.source}: {cause}. {_WRONG_COLUMN}")

    def _partner(self, only: str, said: set[str]) -> set[str]:
        """The second class of a test set that holds just one, if anything tells it."""
        own = Matcher([only])
        others = sorted(text for text in said if own.find(text) is None)
        positive = self.options.positive and self._renamed(*tidy_texts([self.options.positive]))
        if positive and own.find(positive) is None:
            return {positive}
        if len(self.index_names) == 2 and only in self.index_names.values():
            return set(self.index_names.values())
        if partner := usual_partner(only, others):
            return {partner}
        return {others[0] if len(others) == 1 else f"not {only}"} if positive else set()

    def _conventional_positive(self) -> int | None:
        """Naming 0 and 1 with --class-names leaves 1 the positive class."""
        if len(self.names) != 2:
            return None
        renamed = {self.index_names.get("0"), self.index_names.get("1")} == set(self.names)
        return self._codes.get(conventional_positive(*self.names) or (self.index_names["1"] if renamed else ""))
