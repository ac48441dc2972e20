"""evaluate() and Report.

The stages are imported when they are first needed: --help must not wait for pandas, and the chart renderer warms up
while they load.
"""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from f1report import render, saving
from f1report.options import Options

if TYPE_CHECKING:
    from f1report.analysis.evaluation import Evaluation

log = logging.getLogger("f1report")


class Report:
    """One evaluation, ready to be written in any of the four formats."""

    def __init__(self, evaluation: "Evaluation", inputs: Sequence[Path] = ()) -> None:
        self._evaluation, self._inputs = evaluation, inputs
        self._outputs = render.Outputs(evaluation)

    @property
    def passed(self) -> bool:
        """Did every gate pass?"""
        return self._evaluation.passed

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write all of the files or none. Each suffix picks a format: .html, .md, .eml or .json."""
        targets = _targets(paths, self._inputs)
        log.info("Writing the report")
        saving.write_all({path: self._outputs.file(path.suffix) for path in targets})

    def to_dict(self) -> dict[str, Any]:
        """The content of the JSON output."""
        return self._outputs.data()

    def __str__(self) -> str:
        return self._outputs.terminal()

    def __repr__(self) -> str:
        return f"<Report: {str(self).splitlines()[0]}>"

    def _repr_html_(self) -> str:
        return self._outputs.notebook()


def evaluate(inputs: Any, **options: Any) -> Report:
    """Judge one or more models.

    `inputs` is a path or a DataFrame, a list of them, or a dict from model name to one of them. The keywords are the
    command's options with underscores for dashes, such as `positive="fraud"` or `by=["region"]`. Bad input raises
    `InputError`.
    """
    settings = Options(**options)
    paths = list(_paths([inputs, settings.truth_file, settings.class_names]))
    targets = _targets(settings.output, paths)
    render.prepare({path.suffix.lower() for path in targets}, settings)

    from f1report.analysis import analyse
    from f1report.reading import read

    predictions = read(inputs, settings)
    log.info("Computing the metrics")
    report = Report(analyse(predictions, settings), paths)
    report.save(*targets)
    if settings.open:
        import webbrowser

        webbrowser.open(next(path for path in targets if path.suffix.lower() == ".html").resolve().as_uri())
    return report


def _targets(paths: Sequence[str | os.PathLike[str]], inputs: Sequence[Path]) -> list[Path]:
    targets = [Path(path).expanduser() for path in paths]
    for path in targets:
        render.check_suffix(path)
        saving.check_target(path, inputs)
    return targets


def _paths(given: Any) -> Iterator[Path]:
    if isinstance(given, str | os.PathLike):
        yield Path(given).expanduser().absolute()
    elif isinstance(given, Mapping | list | tuple):
        for one in given.values() if isinstance(given, Mapping) else given:
            yield from _paths(one)
