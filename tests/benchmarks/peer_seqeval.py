"""seqeval's report for each CoNLL file. Usage: peer_seqeval.py OUTPUT_FOLDER FILE..."""

import sys
from pathlib import Path

from seqeval.metrics import classification_report

for path in map(Path, sys.argv[2:]):
    y_true = []
    y_pred = []
    for sentence in path.read_text().strip().split("\n\n"):
        cells = sentence.split()
        y_true.append(cells[1::3])
        y_pred.append(cells[2::3])
    Path(sys.argv[1], path.name).write_text(classification_report(y_true, y_pred))
