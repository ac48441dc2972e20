import os
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import f1report
from f1report.cli import app
from f1report.options import Options
from tests.helpers import TICKETS, write


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def files():
    return [path.name for path in Path().iterdir()]


def loaded_by(*arguments):
    """The modules that a real process imports."""
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "f1report", *arguments],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_it_prints_the_verdict_a_table_the_columns_and_the_paths():
    done = run(*TICKETS)
    assert (done.exit_code, done.stderr) == (0, "")
    assert done.stdout.startswith("'new' is better than 'old'")
    for words in ("+9.3, better", "truth 'y_true'", "--by with 'channel' and 'region'", "Wrote report.html"):
        assert words in done.stdout
    assert files() == ["report.html"]


def test_a_failed_gate_still_writes():
    done = run(*TICKETS, "--fail-if-worse", "-o", "a.md")
    assert done.exit_code == 1
    assert "FAIL" in done.stdout
    assert "Failed" in Path("a.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "more", [["--positive", "nobody"], ["missing.csv"], ["-o", "kept.md/inside.json"], ["-o", "a.txt"]]
)
def test_bad_input_touches_nothing(more):
    write("kept.md", "as it was")
    done = run(*TICKETS, "-o", "kept.md", "-o", "new.json", *more)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert files() == ["kept.md"]
    assert Path("kept.md").read_text(encoding="utf-8") == "as it was\n"


def test_an_input_is_never_overwritten():
    content = write("a.json", '[{"y_true": 1, "y_pred": 1}]').read_bytes()
    os.link("a.json", "alias.json")
    assert [run("a.json", "-o", name).exit_code for name in ("a.json", "./x/../a.json", "alias.json")] == [2, 2, 2]
    assert Path("a.json").read_bytes() == content


def test_ctrl_c_leaves_no_partial_file(monkeypatch):
    def interrupted(path, content):
        path.write_text("half")
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    assert run(*TICKETS, "-o", "a.json").exit_code == 130
    assert files() == []


def test_labels_cannot_drive_the_terminal():
    path = write("a.csv", "y_true,y_pred / \x1b[2Jred,b / b,b / c,c")
    assert (
        "\x1b" not in run(path, "--name", "\x1b]0;x\x07", "-o", "a.json").output + run(path, "--positive", "z").output
    )


def test_open(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    run(TICKETS[0], "--open")
    assert opened == [Path("report.html").resolve().as_uri()]


def test_every_option_is_a_keyword():
    assert {p.name for p in typer.main.get_command(app).params} - {"files", "version", "help"} == {
        f.name for f in fields(Options)
    }


def test_version_and_help():
    assert run("--version").stdout == f"f1report {f1report.__version__}\n"
    assert all(words in run("--help").stdout for words in ("Output", "Columns", "Labels", "Judging", "Examples:"))


def test_libraries_load_only_when_needed():
    assert not {"numpy", "pandas", "jinja2"} & loaded_by("--help")
    assert {"altair", "vl_convert", "pandas"} & loaded_by(*TICKETS, "-o", "a.json", "-o", "a.md") == {"pandas"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_progress_shows_on_a_terminal():
    ours, theirs = os.openpty()
    impatient = "from f1report import cli; cli._Progress._QUIET_FOR = 0; cli.main()"
    subprocess.run(
        [sys.executable, "-c", impatient, TICKETS[0], "-o", "a.json"],
        stderr=theirs,
        stdout=subprocess.DEVNULL,
        check=True,
    )
    assert "Computing the metrics" in os.read(ours, 10_000).decode()


def test_ctrl_c_as_the_renderer_starts_does_not_hang():
    script = """
import threading
from f1report import cli
start = threading.Thread.start
def interrupted(thread):
    start(thread)
    raise KeyboardInterrupt
threading.Thread.start = interrupted
cli.main()
"""
    assert subprocess.run([sys.executable, "-c", script, TICKETS[0]], timeout=60, check=False).returncode == 130
