"""The command: options, exit codes and the terminal."""

import gc
import inspect
import io
import logging
import os
import shutil
import sys
import time
from typing import Annotated, Any

import typer

from f1report.api import evaluate
from f1report.errors import InputError
from f1report.options import DECLARED, PROGRAM
from f1report.text import printable
from f1report.version import VERSION

GATE_FAILED, BAD_INPUT = 1, 2

_EXAMPLES = """Examples:

f1report predictions.csv --open

f1report old.csv new.csv --positive fraud --by region

f1report submission.csv --truth-file answers.csv

f1report old.csv new.csv -o summary.md -o mail.eml --fail-if-worse

Exit codes: 0 written; 1 written, but a gate failed; 2 bad input.
"""

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"f1report {VERSION}")
        raise typer.Exit


def _show_help(context: typer.Context, wanted: bool) -> None:
    if wanted:
        print(context.get_help())
        raise typer.Exit


def _parameter(name: str, kind: Any, declaration: Any, default: Any = None) -> inspect.Parameter:
    annotation = Annotated[kind, declaration]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _signature() -> inspect.Signature:
    """The parameters that Typer reads. An option that is not given is None, which leaves it to the config file."""
    files = typer.Argument(
        metavar="FILES",
        help="Prediction files, the baseline first. A folder of part files is one input, and - is standard input.",
    )
    parameters = [_parameter("files", list[str], files, default=inspect.Parameter.empty)]
    for name, option in DECLARED.items():
        declaration = typer.Option(
            *option.flags or [option.flag],
            metavar=option.metavar or " ",  # or else a flag shows <bool>
            help=option.help.replace("[", r"\["),  # not Rich's markup
            rich_help_panel=option.panel,
            show_default=False,
        )
        parameters.append(_parameter(name, option.on_command_line | None, declaration))
    for name, flags, show in (("version", ["--version"], _show_version), ("help", ["-h", "--help"], _show_help)):
        declaration = typer.Option(
            *flags, metavar=" ", help=f"Show the {name}.", rich_help_panel=PROGRAM, callback=show, is_eager=True
        )
        parameters.append(_parameter(name, bool, declaration, default=False))
    return inspect.Signature(parameters)


def command(**given: Any) -> None:
    """Turn a classifier's predictions into a report that anyone can read. Columns are found by name."""
    options = {name: given[name] for name in DECLARED if given[name] is not None}
    options.setdefault("output", ["report.html"])
    try:
        with _Progress():
            report = evaluate(given["files"], **options)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
    print(f"{report}\nWrote {', '.join(printable(path, 500) for path in options['output'])}")
    raise typer.Exit(0 if report.passed else GATE_FAILED)


command.__signature__ = _signature()  # type: ignore[attr-defined]
app.command(epilog=_EXAMPLES, no_args_is_help=True, add_help_option=False)(command)


class _Progress(logging.Handler):
    """One line on a terminal that says what a long run is doing."""

    _QUIET_FOR = 1.0  # seconds

    def __enter__(self) -> None:
        self.started, self.log = time.monotonic(), logging.getLogger("f1report")
        if sys.stderr.isatty():
            self.log.setLevel(logging.INFO)
            self.log.addHandler(self)

    def __exit__(self, *_: object) -> None:
        self.log.removeHandler(self)
        if sys.stderr.isatty():
            self._show("")

    def emit(self, record: logging.LogRecord) -> None:
        if time.monotonic() - self.started > self._QUIET_FOR:
            self._show(printable(record.getMessage(), shutil.get_terminal_size().columns - 1))

    def _show(self, line: str) -> None:
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


def main() -> None:
    # The process is short-lived and makes few cycles, and collecting them takes a tenth of a small run.
    gc.disable()
    # Nothing here multiplies large matrices, and starting BLAS's threads slows importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    finally:
        gc.freeze()
