"""Stated limits, well above real use. Input past one is nearly always a wrong column."""

CLASSES = 25_000
MODELS = 200
SEGMENT_VALUES = 5_000
LABEL_LENGTH = 500
EXAMPLES = 1_000
URL_LENGTH = 2_000
# Beyond this, one example's effect on a metric is lost in floating-point rounding.
TOTAL_COUNT = 10**13
RUNS = 200  # of one model
FOLDS = 200
ROW_LENGTH = 10_000_000  # characters in a row of text, and so in a cell
FEATURES = 200  # columns that --weak-spots searches
