"""Evidently's classification report. Usage: peer_evidently.py OUTPUT_FOLDER FILE..."""

import sys

import pandas as pd
from evidently import DataDefinition, Dataset, MulticlassClassification, Report
from evidently.presets import ClassificationPreset


def dataset(path):
    frame = pd.read_csv(path)
    # Evidently wants each probability column named exactly as its class.
    scores = {column: column.removeprefix("prob_") for column in frame if column.startswith("prob_")}
    task = MulticlassClassification(
        target="y_true", prediction_labels="y_pred", prediction_probas=list(scores.values()) or None
    )
    definition = DataDefinition(id_column="id", classification=[task])
    return Dataset.from_pandas(frame.rename(columns=scores), data_definition=definition)


*reference, current = map(dataset, sys.argv[2:])
Report([ClassificationPreset()]).run(current, *reference).save_html(f"{sys.argv[1]}/report.html")
