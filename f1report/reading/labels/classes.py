"""The classes, which the truth defines, and the class that each answer stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from f1report import limits
from f1report.errors import InputError, choices
from f1report.options import Options
from f1report.reading.cells import GAPS, tidy_texts
from f1report.reading.spelling import Matcher, as_code, natural_order, spelled
from f1report.text import listing, quoted

Frequencies = Mapping[str, int]
_PAIRS = (
    ("1", "0"),
    ("1", "-1"),
    ("+1", "-1"),
    ("true", "false"),
    ("yes", "no"),
    ("positive", "negative"),
    ("pos", "neg"),
)
_WRONG_COLUMN = "It is probably an id or free text; name the true labels with --truth."
_NEGATED = re.compile(r"(?:not|non|no)[ _-](.+)", re.IGNORECASE)


def conventional_positive(one: str, other: str) -> str | None:
    for yes, no in ((one, other), (other, one)):
        negated = _NEGATED.fullmatch(no)
        if (yes.casefold(), no.casefold()) in _PAIRS or (negated and negated[1].casefold() == yes.casefold()):
            return yes
    return None


def missing_texts(options: Options) -> set[str]:
    return {"", *map(spelled, tidy_texts(options.missing))}


def refuse_many_classes(subject: str, count: int) -> None:
    if count > limits.CLASSES:
        raise InputError(f"{subject} has more classes than the limit of {limits.CLASSES:,}. {_WRONG_COLUMN}")


class Classes:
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
        said = {self._renamed(spelled(text)) for text in answers} - missing_texts(options)
        self._class_of = self._merged(self._named(truth), truth, said)
        names = set(self._class_of.values())
        self._check_limits(names)
        if len(names) == 1 and not multilabel:
            names |= self._partner(min(names), said)
        self.names = tuple(sorted(names, key=natural_order))
        self.matcher = Matcher(self.names, match_case=options.ignore_case is False)
        self._codes = {name: code for code, name in enumerate(self.names)}
        conventional = conventional_positive(*self.names) if len(self.names) == 2 else None
        if len(self.names) == 2 and not conventional and {index_names.get("0"), index_names.get("1")} == names:
            self.score_owner: int | None = self._codes[index_names["1"]]
        else:
            self.score_owner = self._codes.get(conventional or "")
        self.positive = None if multilabel else self.score_owner
        if options.positive is not None:
            if multilabel:
                raise InputError(
                    "--positive does not apply when a row has several labels: each label is its own positive class."
                )
            self.positive = self.require(options.positive, "--positive")
        # Spellings of a gap that nothing has vouched for as a class.
        vouched = {*index_names.values(), options.positive}
        self.doubtful = [] if options.missing else [name for name in self.names if name in GAPS and name not in vouched]

    def truth_code(self, text: str) -> int | None:
        return self._codes.get(self._class_of.get(text, ""))

    def answer_coder(self, answers: Frequencies) -> Callable[[str], int | None]:
        """None is no answer, and the code after the last class any other answer."""
        missing, names = missing_texts(self.options), set(self.index_names.values())
        # Where the names are numbers too, a column holds names if it has one that is no index.
        indices = not any(
            spelled(text) in names and spelled(text) not in self.index_names and text[-1:].isdigit() for text in answers
        )

        @cache
        def code(text: str) -> int | None:
            if spelled(text) in missing:
                return None
            found = self.matcher.find(self._renamed(spelled(text)) if indices else text)
            return len(self.names) if found is None else found

        return code

    def column_code(self, text: str) -> int | None:
        """The class that a score column is named after."""
        return self.matcher.find_column(self._renamed(spelled(text)))

    def require(self, text: str, option: str) -> int:
        (text,) = tidy_texts([text])
        for wanted in (text, self._renamed(text)):
            if (code := self.matcher.find(wanted)) is not None:
                return code
        raise InputError(f"{option} names {quoted(text)}, which is no class. {choices(text, self.names, 'classes')}")

    def _renamed(self, text: str) -> str:
        return self.index_names.get(text, text)

    def _named(self, truth: Frequencies) -> dict[str, str]:
        plain = {text: spelled(text) for text in truth}
        if not self.index_names or set(plain.values()) <= set(self.index_names.values()):
            return plain
        known = {*self.index_names, *self.index_names.values(), *GAPS}
        if unknown := [label for label in plain.values() if label not in known and label.lstrip("-").isdigit()]:
            raise InputError(
                f"{self.source}: the truth holds {unknown[0]}, but --class-names has names only for {listing(self.index_names)}."
            )
        return {text: self._renamed(label) for text, label in plain.items()}

    def _merged(self, labels: dict[str, str], truth: Frequencies, said: set[str]) -> dict[str, str]:
        """Spellings of one class become its commonest spelling."""
        counts: Counter[str] = Counter()
        for text, label in labels.items():
            counts[label] += truth[text]
        booleans = all(label.casefold() in ("true", "false", "0", "1") for label in counts)
        spellings = defaultdict(list)
        for label in sorted(counts, key=lambda label: (booleans and not label.isdigit(), -counts[label], label)):
            spellings[as_code(label) if booleans else label.casefold()].append(label)
        clashes = [same for same in spellings.values() if len(same) > 1]
        if not booleans and clashes:
            if self.options.ignore_case is False or (
                self.options.ignore_case is None and any(len(said.intersection(same)) > 1 for same in clashes)
            ):
                return labels
            if self.options.ignore_case is None:
                raise InputError(
                    f"{self.source}: the truth holds {listing(map(quoted, clashes[0]))}, which differ only in case. "
                    "Add --ignore-case if they are one class, or --match-case if they are not."
                )
            self.notes.append(
                f"Classes that differ only in case were merged, such as {listing(map(quoted, clashes[0]))}."
            )
        commonest = {label: same[0] for same in spellings.values() for label in same}
        return {text: commonest[label] for text, label in labels.items()}

    def _check_limits(self, names: set[str]) -> None:
        if not names:
            raise InputError(f"{self.source}: no row has a true label.")
        refuse_many_classes(f"{self.source}: the truth", len(names))
        if (longest := max(map(len, names))) > limits.LABEL_LENGTH:
            cause = f"a true label has {longest:,} characters, and the limit is {limits.LABEL_LENGTH}"
            raise InputError(f"{self.source}: {cause}. {_WRONG_COLUMN}")

    def _partner(self, only: str, said: Iterable[str]) -> set[str]:
        """The second class of a test set that holds just one."""
        own = Matcher([only])
        others = sorted(text for text in said if own.find(text) is None)
        positive = self.options.positive and self._renamed(spelled(tidy_texts([self.options.positive])[0]))
        if positive and own.find(positive) is None:
            return {positive}
        usual = [label for pair in _PAIRS for label in pair if only.casefold() in pair]
        usual = [
            label.upper() if only.isupper() else label.capitalize() if only.istitle() else label for label in usual
        ]
        named = (
            list(self.index_names.values()) if len(self.index_names) == 2 and only in self.index_names.values() else []
        )
        candidates = [*others, *usual, *([negated[1]] if (negated := _NEGATED.fullmatch(only)) else [])]
        if partners := [label for label in candidates if conventional_positive(only, label)] + [
            n for n in named if n != only
        ]:
            return {partners[0]}
        return {others[0] if len(others) == 1 else f"not {only}"} if positive else set()
