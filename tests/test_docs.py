"""The docs' commands are run. A fence that names a file is written to it; `console` and `py` fences are not run."""

import re
import shlex
import shutil

import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier
from typer.testing import CliRunner

from f1report import limits
from f1report.cli import app
from tests.helpers import ROOT, SAMPLES, TICKETS, result, write

PAGES = [ROOT / "README.md", SAMPLES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@every_page
def test_the_commands_run(page):
    shutil.copytree(SAMPLES, "sample_data")
    features, labels = load_iris(return_X_y=True)
    scope = {"pd": pd, "X": features, "y": labels, "model": DecisionTreeClassifier(max_depth=2).fit(features, labels)}
    for kind, name, content in re.findall(r"^```(\w+) ?(\S*)\n(.*?)\n```", read(page), re.DOTALL | re.MULTILINE):
        commands = (
            content.splitlines()
            if kind == "sh"
            else ["f1report preds.csv -o a.json"] * ("preds.csv" in content and kind == "python")
        )
        if name:
            write(name, content)
        if kind == "python":
            exec(content, scope)
        for command in commands:
            done = CliRunner().invoke(app, shlex.split(command)[1:], catch_exceptions=False)
            assert done.exit_code == 0, done.output


@every_page
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r'(?:\]\(|src=")([\w./-]*)#?([\w-]*)[)"]', read(page)):
        linked = page.parent / target if target else page
        assert linked.exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in read(linked).lower()


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", read("README.md"), re.MULTILINE)
    assert command in read(".ci/run")


def test_every_key_of_the_json_is_documented():
    data = result(*TICKETS, positive="refunds", examples=1)
    for key in (*data, *data["models"][1], *data["models"][1]["threshold"], *data["comparisons"][0]):
        assert f"`{key}`" in read("docs/api.md")


def test_every_limit_is_documented():
    for limit in (limits.CLASSES, limits.MODELS, limits.SEGMENT_VALUES, limits.LABEL_LENGTH, limits.TOTAL_COUNT):
        assert f"| {limit:,} |" in read("docs/performance.md")
