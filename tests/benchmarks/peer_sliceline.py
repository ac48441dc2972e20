"""Sliceline's search of pairs, with numbers in tenths. Usage: peer_sliceline.py OUTPUT_FOLDER FILE"""

import sys
import time
from pathlib import Path

import pandas as pd
from sliceline import Slicefinder

frame = pd.read_csv(sys.argv[2])
features = frame.filter(like="feature_")
for column in features.select_dtypes("float"):
    features[column] = pd.qcut(features[column], 10, labels=False).astype(str)
errors = (frame["y_true"] != frame["y_pred"]).to_numpy(float)

started = time.perf_counter()
finder = Slicefinder(max_l=2, verbose=False).fit(features.to_numpy(object), errors)
print("seconds", time.perf_counter() - started)
Path(sys.argv[1], "slices.txt").write_text(str(finder.top_slices_))
