"""The shell steps of the CI workflows in docs/, run in a small repository."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.helpers import ROOT, TICKETS, write

GITHUB, GITLAB = (ROOT / "docs/workflows" / name for name in ("github.yml", "gitlab.yml"))
# It answers a listing from comments.json, and records any other call.
GH = """#!/bin/bash
if [ "$3" = --paginate ]; then jq -r "$5" comments.json; else echo "$2 $4" >> calls.txt; fi"""


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)} on PATH")


def shell(script, **variables):
    path = os.pathsep.join([str(Path("bin").resolve()), str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        ["bash", "-e", "-c", script], env=os.environ | {"PATH": path} | variables, check=False
    ).returncode


def repository(proposed):
    """The target branch predicts as the old model does, and the change as the one given."""
    shell("git init -q .")
    for predictions in (TICKETS[0], proposed):
        write("predict.py", f"import shutil, sys; shutil.copy({str(predictions)!r}, sys.argv[1])")
        shell("git add . && git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m change")


def comment(number, author, body):
    return {"id": number, "user": {"login": author}, "body": body}


OTHERS = [comment(1, "github-actions[bot]", "Coverage"), comment(2, "reviewer", "<!-- f1report --> quoted")]


@needs("bash", "git", "jq")
@pytest.mark.parametrize(
    ("proposed", "comments", "call", "last_status"),
    [
        (TICKETS[0], OTHERS, "repos/o/r/issues/7/comments POST", 0),
        (
            TICKETS[1],
            [comment(3, "github-actions[bot]", "<!-- f1report -->\nold"), *OTHERS],
            "repos/o/r/issues/comments/3 PATCH",
            1,
        ),
    ],
)
def test_github_publishes_before_it_fails(proposed, comments, call, last_status, tmp_path):
    repository(proposed)
    write("bin/gh", GH).chmod(0o755)
    write("comments.json", json.dumps(comments))
    places = {
        "RUNNER_TEMP": "temp",
        "GITHUB_WORKSPACE": ".",
        "GITHUB_OUTPUT": "output",
        "GITHUB_STEP_SUMMARY": "job.md",
    }
    variables = {name: str(tmp_path / place) for name, place in places.items()}
    variables |= {"GITHUB_REPOSITORY": "o/r", "NUMBER": "7", "URL": "https://example.com/artifact"}
    steps = yaml.safe_load(GITHUB.read_bytes())["jobs"]["report"]["steps"]
    _install, *publishing, last = (step["run"] for step in steps if "run" in step)
    assert [shell(script, **variables) for script in publishing] == [0] * len(publishing)
    assert shell(last, STATUS=Path("output").read_text().strip().removeprefix("status=")) == last_status
    assert Path("calls.txt").read_text() == f"{call}\n"
    assert "(https://example.com/artifact)" in Path("job.md").read_text(encoding="utf-8")


@needs("bash", "git")
def test_gitlab_keeps_the_report_when_a_gate_fails(tmp_path):
    repository(TICKETS[1])
    job = yaml.safe_load(GITLAB.read_bytes())["model-report"]
    (tmp_path / "temp").mkdir()
    variables = {
        "CI_PROJECT_DIR": str(tmp_path),
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": "HEAD^",
        "TMPDIR": str(tmp_path / "temp"),
    }
    assert shell("\n".join(job["script"]), **variables) == 1
    assert all(Path(path).exists() for path in job["artifacts"]["paths"])


@needs("actionlint")
def test_actionlint_finds_nothing():
    done = subprocess.run(["actionlint", GITHUB], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "")
