"""The command: options, exit codes and the terminal."""

import gc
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


def _group(panel: str) -> Any:
    def option(metavar: str | None, text: str, *names: str, **more: Any) -> Any:
        return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=panel, show_default=False, **more)

    return option


output_, column, label, judging = map(_group, ("Output", "Columns", "Labels", "Judging"))
Text = str | None
Texts = list[str] | None


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"f1report {VERSION}")
        raise typer.Exit


@app.command(epilog=_EXAMPLES, no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]})
def command(
    context: typer.Context,
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILES",
            show_default=False,
            help="Prediction files, the baseline first. A folder of part files is one input, and - is standard input.",
        ),
    ],
    output: Annotated[
        Texts,
        output_(
            "PATH", "A file to write: .html, .md, .eml or .json. Repeatable. Default: report.html.", "-o", "--output"
        ),
    ] = None,
    title: Annotated[Text, output_("TEXT", "The report's title.")] = None,
    open: Annotated[bool, output_(None, "Open the report in the browser.", "--open")] = False,
    report_url: Annotated[Text, output_("URL", "Where the full report is; .md and .eml link to it.")] = None,
    to: Annotated[Texts, output_("ADDRESS", "A recipient of the .eml draft. Repeatable.")] = None,
    examples: Annotated[
        int, output_("N", "List up to N mistaken rows per model. This puts row-level data in the report.")
    ] = 0,
    show: Annotated[Texts, output_("COL", "A column to show for those rows. Repeatable.")] = None,
    truth: Annotated[Text, column("COL", "The true label.")] = None,
    pred: Annotated[Texts, column("COL", "The prediction. Repeat it to compare several models.")] = None,
    score: Annotated[
        Texts, column("COL", "The score. Repeat it for each class, or for each model. '' for none.")
    ] = None,
    id: Annotated[Text, column("COL", "The row's identity. '' joins by position.")] = None,
    model: Annotated[Text, column("COL", "One model per value of this column. '' for none.")] = None,
    count: Annotated[Text, column("COL", "Each row stands for this many examples. '' for none.")] = None,
    by: Annotated[Texts, column("COL", "Metrics per value of this column. Repeatable.")] = None,
    group: Annotated[Text, column("COL", "Rows with the same value belong together, as a patient's do.")] = None,
    shared_rows: Annotated[bool, column(None, "Use only the ids that every file has.", "--shared-rows")] = False,
    unpaired: Annotated[bool, column(None, "Treat the files as different test sets.", "--unpaired")] = False,
    where: Annotated[Texts, column("COL=VALUE", "Use only these rows. Repeatable.")] = None,
    truth_file: Annotated[Text, column("PATH", "True labels, and segment columns, in a file of their own.")] = None,
    encoding: Annotated[Text, column("NAME", "The text encoding. Default: UTF-8.")] = None,
    sheet: Annotated[Text, column("NAME", "The workbook's sheet.")] = None,
    header: Annotated[
        bool | None, column(None, "Whether a first row that could be either is a header.", "--header/--no-header")
    ] = None,
    positive: Annotated[Text, label("LABEL", "The class to be found.")] = None,
    class_names: Annotated[Text, label("PATH", "Names for 0, 1, 2...: one a line, or a JSON list or map.")] = None,
    exclude_class: Annotated[Texts, label("LABEL", "Leave this class out of the averages. Repeatable.")] = None,
    missing: Annotated[
        Texts, label("TEXT", "A spelling of no value. Repeatable. '' says that only empty cells are.")
    ] = None,
    ignore_case: Annotated[
        bool | None, label(None, "Whether Spam and spam are one class.", "--ignore-case/--match-case")
    ] = None,
    multilabel: Annotated[
        bool | None, label(None, "Whether a row has a set of labels.", "--multilabel/--no-multilabel")
    ] = None,
    name: Annotated[Texts, judging("TEXT", "The models' names, in order. Repeatable.")] = None,
    baseline: Annotated[Text, judging("NAME", "The model to compare with. Default: the first.")] = None,
    metric: Annotated[
        Text,
        judging("KEY", "The headline metric, such as accuracy, mcc, roc_auc or log_loss. Default: f1 or macro_f1."),
    ] = None,
    beta: Annotated[float | None, judging("B", "Also report F-beta: 2 favours recall, 0.5 precision.")] = None,
    threshold: Annotated[float | None, judging("T", "Predict from the score at this cut.")] = None,
    require: Annotated[
        Texts, judging("RULE", r"A gate, such as 'macro_f1>=0.8' or 'recall\[fraud]>=0.9'. Repeatable.")
    ] = None,
    fail_if_worse: Annotated[
        bool,
        judging(
            None,
            "Fail if a model is worse than the baseline beyond chance, overall or in a class or segment.",
            "--fail-if-worse",
        ),
    ] = False,
    tolerance: Annotated[float | None, judging("D", "A drop of up to D does not fail; 0.01 is one point.")] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Turn a classifier's predictions into a report that anyone can read. Columns are found by name."""
    options = {key: value for key, value in context.params.items() if key not in ("files", "version")}
    options["output"] = output or ["report.html"]
    try:
        with _Progress():
            report = evaluate(files, **options)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
    print(f"{report}\nWrote {', '.join(printable(path, 500) for path in options['output'])}")
    raise typer.Exit(0 if report.passed else GATE_FAILED)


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
