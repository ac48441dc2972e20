"""The GROUP BY of docs/performance.md, run by DuckDB."""

import re
from pathlib import Path

import duckdb
import pandas as pd

from tests.helpers import ROOT, TICKETS, result


def test_counts_give_the_figures_of_the_raw_rows():
    old, new = (pd.read_csv(path) for path in TICKETS)
    rows = old[["channel", "region", "y_true"]].assign(old_model=old["y_pred"], new_model=new["y_pred"])
    query = re.search(r"```sql\n(.*?)```", (ROOT / "docs/performance.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    with duckdb.connect() as engine:
        engine.register("predictions", rows)
        engine.sql(query).write_csv("counts.csv")
    options = {"pred": ["old_model", "new_model"], "by": ["channel", "region"], "fail_if_worse": True}
    assert len(pd.read_csv("counts.csv")) < len(rows) / 4
    assert result(Path("counts.csv"), **options) == result(rows, **options)
