"""Times whole processes, f1report and its peers in turn, and prints Markdown tables. For Linux and macOS.

python tests/benchmarks/run.py            every workload beside its peer
python tests/benchmarks/run.py --scale    how time and memory grow, with no peers
python tests/benchmarks/run.py usual      one workload, by name
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import time
import venv
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PEERS = ["evidently==0.7.23", "pycm==4.6", "pandas<3.1"]
NO_TELEMETRY = {"DO_NOT_TRACK": "1", "EVIDENTLY_DISABLE_TELEMETRY": "1"}


class Workload(NamedTuple):
    title: str
    shape: dict
    peer: str | None = None
    options: str = ""
    outputs: tuple = ("report.html",)


USUAL = {"rows": 2000, "models": 2, "scores": True}
MEDIUM = {"rows": 100_000, "models": 2}
MILLION = {"rows": 1_000_000, "scores": True, "segments": 200}
BESIDE_PEERS = {
    "usual": Workload("2 models, 2,000 rows, 10 classes, scores", USUAL, "evidently"),
    "100k": Workload("2 models, 100,000 rows, scores", USUAL | MEDIUM, "evidently"),
    "1m": Workload("1 million rows, 10 score columns", {"rows": 1_000_000, "scores": True}, "evidently"),
    "10m": Workload("10 million rows", {"rows": 10_000_000}, "pycm"),
    "classes": Workload("2 models, 1,000 classes, 50,000 rows", {"rows": 50_000, "models": 2, "classes": 1000}, "pycm"),
    "classes-1": Workload("1 model, 1,000 classes, 50,000 rows", {"rows": 50_000, "classes": 1000}, "pycm"),
    "no-charts": Workload("The first workload, `.json` and `.md` only", USUAL, "pycm", outputs=("r.json", "r.md")),
}
SCALE = {
    "base": Workload("2 models, 100,000 rows, 10 classes", MEDIUM),
    "20-models": Workload("With 20 models", MEDIUM | {"models": 20}),
    "100-classes": Workload("With 100 classes", MEDIUM | {"classes": 100}),
    "10k-classes": Workload("With 10,000 classes", MEDIUM | {"classes": 10_000}),
    "200-segments": Workload("With 200 segments", MEDIUM | {"segments": 200}, options="--by site"),
    "2k-segments": Workload("With 2,000 segments", MEDIUM | {"segments": 2000}, options="--by site"),
    "20-labels": Workload("With sets of 20 labels", MEDIUM | {"classes": 20, "labels": True}, options="--multilabel"),
    "200-labels": Workload(
        "With sets of 200 labels", MEDIUM | {"classes": 200, "labels": True}, options="--multilabel"
    ),
    "text": Workload("With 500 MB of unused text in each file", MEDIUM | {"text": 5000}),
    "1m-plain": Workload("1 million rows, 10 score columns", MILLION),
    "1m-segments": Workload("With 200 segments", MILLION, options="--by site"),
    "join": Workload(
        "2 shuffled files of 10 million rows, text ids", {"rows": 10_000_000, "models": 2, "shuffled": True}
    ),
    "100m": Workload("100 million rows", {"rows": 100_000_000}),
}


def files(work, shape):
    """Made by another process: a child's peak memory counts what its parent held."""
    folder = work / "-".join(f"{key}{value}" for key, value in sorted(shape.items()))
    if not (folder / "done").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([sys.executable, HERE / "inputs.py", folder, json.dumps(shape)], check=True)
        (folder / "done").touch()
    return sorted(folder.glob("*.csv"))


def peers_python(work):
    """pip compiles the peers' bytecode as it installs them."""
    python = work / "peers/bin/python"
    if not python.exists():
        venv.create(work / "peers", with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *PEERS], check=True)
    return python


def measure(command, out):
    """Seconds, peak memory in MB, and output size in KB."""
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=out, stdout=subprocess.DEVNULL, env=os.environ | NO_TELEMETRY)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return seconds, memory, sum(path.stat().st_size for path in out.iterdir()) / 1e3


def medians(commands, out, runs):
    """The commands take turns, so that a change in the machine's load falls on all of them."""
    rounds = [[measure(command, out) for command in commands] for _ in range(runs)]
    return [tuple(map(median, zip(*results, strict=True))) for results in zip(*rounds, strict=True)]


def cell(seconds, memory, size):
    return f"{seconds:.2f} s, {memory:,.0f} MB, {size:,.0f} KB"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--scale", action="store_true")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--work", type=Path, default=Path(".bench"), help="where inputs and peers are kept")
    arguments = parser.parse_args()
    work, every = arguments.work.resolve(), BESIDE_PEERS | SCALE
    workloads = [every[name] for name in arguments.names or (SCALE if arguments.scale else BESIDE_PEERS)]
    python = peers_python(work) if any(workload.peer for workload in workloads) else None
    compileall.compile_dir(HERE.parents[1] / "f1report", quiet=1)
    f1report = [sys.executable, "-m", "f1report"]

    print("| Workload | f1report: time, memory, output |" + " Peer | Speed | Memory |" * bool(python))
    print("|---|---|" + "---|---|---|" * bool(python))
    for workload in workloads:
        inputs = files(work, workload.shape)
        commands = [[*f1report, *inputs, *workload.options.split(), *(f"-o{name}" for name in workload.outputs)]]
        commands += [[python, HERE / f"peer_{workload.peer}.py", ".", *inputs]] if workload.peer else []
        ours, *theirs = medians(commands, work / "out", arguments.runs)
        beside = [f" {workload.peer}: {cell(*t)} | {t[0] / ours[0]:.2f}x | {ours[1] / t[1]:.0%} |" for t in theirs]
        print(f"| {workload.title} | {cell(*ours)} |", *beside, sep="", flush=True)
    for option in ("--help", "--version"):
        print(f"\n`{option}`: {medians([[*f1report, option]], work / 'out', 5)[0][0]:.2f} s")


if __name__ == "__main__":
    main()
