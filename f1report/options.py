"""Everything a user can set. The fields are the command's options and the keywords of `evaluate`."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from f1report import limits
from f1report.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Options:
    output: tuple[str, ...] = ()
    title: str | None = None
    open: bool = False
    report_url: str | None = None
    to: tuple[str, ...] = ()
    examples: int = 0
    show: tuple[str, ...] = ()
    about: str | None = None
    unit: str | None = None
    attach: tuple[str, ...] = ()
    meta: tuple[str, ...] = ()
    history: tuple[str, ...] = ()

    truth: str | None = None
    id: str | None = None
    pred: tuple[str, ...] = ()
    score: tuple[str, ...] = ()
    model: str | None = None
    count: str | None = None
    by: tuple[str, ...] = ()
    group: str | None = None
    shared_rows: bool = False
    unpaired: bool = False
    where: tuple[str, ...] = ()
    truth_file: Any = None  # a path or a DataFrame
    encoding: str | None = None
    sheet: str | None = None
    header: bool | None = None
    quote: str | None = None
    skip_rows: tuple[str, ...] = ()
    keep_rows: bool = False
    weight: str | None = None
    run: str | None = None
    run_files: bool = False
    fold: str | None = None

    positive: str | None = None
    class_names: Any = None  # a path, a list or a dict
    exclude_class: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    ignore_case: bool | None = None
    multilabel: bool | None = None
    label_separator: str | None = None
    entities: bool | None = None
    strict_tags: bool = False
    order: str | None = None
    extract: str | None = None

    name: tuple[str, ...] = ()
    baseline: str | None = None
    metric: str | None = None
    beta: float | None = None
    top_k: tuple[int, ...] = ()
    cost: tuple[str, ...] = ()
    currency: str | None = None
    threshold: tuple[str, ...] = ()
    at: str | None = None
    weak_spots: bool = False
    require: tuple[str, ...] = ()
    fail_if_worse: bool = False
    tolerance: float | None = None

    def __post_init__(self) -> None:
        # Python callers write positive=1, by="region" or where={"split": "test"}.
        for field in fields(self):
            value = getattr(self, field.name)
            if value is None:
                value = field.default
            elif field.name == "top_k":
                value = tuple(map(int, _texts(value)))
            elif field.default == ():
                value = _texts(value)
            elif field.type == str | None:
                value = str(value)
            object.__setattr__(self, field.name, value)
        self._check()

    @property
    def has_truth_file(self) -> bool:
        return self.truth_file is not None

    @property
    def lone_threshold(self) -> float | None:
        return float(self.threshold[0]) if self.threshold else None

    @property
    def where_columns(self) -> list[str]:
        return [condition.partition("=")[0].strip() for condition in self.where]

    def _check(self) -> None:
        if self.beta is not None and not 0.001 <= self.beta <= 1000:
            raise InputError("--beta must be between 0.001 and 1000: 2 favours recall, 0.5 favours precision.")
        if self.lone_threshold is not None and not math.isfinite(self.lone_threshold):
            raise InputError("--threshold must be a finite number.")
        if not 0 <= (self.tolerance or 0) < 1:
            raise InputError("--tolerance must be at least 0 and under 1: one point is 0.01.")
        if self.tolerance and not self.fail_if_worse:
            raise InputError("--tolerance has no effect without --fail-if-worse.")
        if not 0 <= self.examples <= limits.EXAMPLES:
            raise InputError(f"--examples must be between 0 and {limits.EXAMPLES:,}.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError("--encoding is unknown. Common ones are utf-8, utf-16 and cp1252.") from None
        if self.show and not self.examples:
            raise InputError("--show names the columns of the listed mistakes. Add --examples N to list them.")
        if self.shared_rows and self.unpaired:
            raise InputError("--shared-rows and --unpaired contradict each other. Give one of them.")
        if self.report_url and not self.report_url.lower().startswith(("https://", "http://")):
            raise InputError("--report-url must start with https:// or http://.")
        if len(self.report_url or "") > limits.URL_LENGTH:
            raise InputError(f"--report-url is longer than the limit of {limits.URL_LENGTH:,} characters.")


def _texts(value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        return tuple(f"{column}={wanted}" for column, wanted in value.items())
    if isinstance(value, str | os.PathLike) or not isinstance(value, Iterable):
        return (str(value),)
    return tuple(map(str, value))
