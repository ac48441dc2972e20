import subprocess
import sys

import pandas as pd

from tests.helpers import SAMPLES, outcomes, result


def test_the_cat_detector_has_the_counts_that_the_docs_use():
    data = result(SAMPLES / "cat_detector.csv")
    assert (outcomes(data)["cat"], data["models"][0]["rows"]) == ((40, 15, 10), 100)


def test_the_script_makes_the_samples(tmp_path):
    subprocess.run([sys.executable, SAMPLES / "make.py", tmp_path], check=True)
    made, kept = (sorted(path.relative_to(folder) for path in folder.rglob("*.csv")) for folder in (tmp_path, SAMPLES))
    assert made == kept
    for path in made:
        # Predictions may shift a little between releases of scikit-learn.
        pd.testing.assert_series_equal(pd.read_csv(tmp_path / path)["y_true"], pd.read_csv(SAMPLES / path)["y_true"])
