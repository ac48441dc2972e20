"""Time and memory of evaluate() on a DuckDB relation, beside DuckDB's own GROUP BY. Usage: lazy.py [ROWS]"""

import resource
import sys
import time

import duckdb

SIMULATED = """
    SELECT 'site_' || hash(i, 0) % 20 AS site,
           'class_' || i % 10 AS y_true,
           CASE WHEN hash(i + 1) % 100 < 80 THEN y_true ELSE 'class_' || hash(i + 2) % 10 END AS old,
           CASE WHEN hash(i + 3) % 100 < 82 THEN y_true ELSE 'class_' || hash(i + 4) % 10 END AS new
    FROM range({rows}) AS rows(i)
"""


def report(title, work):
    started = time.perf_counter()
    work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"{title}: {time.perf_counter() - started:.1f} s, and the process has peaked at {peak:,.0f} MB")


def evaluate(relation):
    import f1report  # only now, so that its memory is not counted as DuckDB's

    f1report.evaluate(relation, pred=["old", "new"], by="site")


if __name__ == "__main__":
    duckdb.sql("SET enable_progress_bar = false")
    predictions = duckdb.sql(SIMULATED.format(rows=int(sys.argv[1]) if len(sys.argv) > 1 else 100_000_000))
    report("DuckDB alone", predictions.aggregate("site, y_true, old, new, count(*)").fetchall)
    report("f1report", lambda: evaluate(predictions))
