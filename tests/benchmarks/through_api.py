"""Times the second of two calls of evaluate(), with tables already in memory. Usage: through_api.py KEYWORDS FILE..."""

import json
import sys
import time
from pathlib import Path

import pandas as pd

import f1report

keywords = json.loads(sys.argv[1])
paths = map(Path, sys.argv[2:])
inputs = {path.stem: pd.read_csv(path, engine="pyarrow") if path.suffix == ".csv" else path for path in paths}
f1report.evaluate(inputs, **keywords)
started = time.perf_counter()
f1report.evaluate(inputs, **keywords)
print("seconds", time.perf_counter() - started)
