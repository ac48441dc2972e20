"""Writes the sample files beside this script, or into the folder given. Needs scikit-learn."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

TOPICS = {"delivery": 0.34, "billing": 0.25, "login": 0.17, "product fault": 0.13, "refunds": 0.08, "complaints": 0.03}


def cat_detector(folder):
    """Counts chosen so that every formula can be checked on paper."""
    outcomes = (
        [("cat", "cat")] * 40 + [("not cat", "cat")] * 15 + [("not cat", "not cat")] * 35 + [("cat", "not cat")] * 10
    )
    frame = pd.DataFrame(np.random.default_rng(0).permutation(outcomes), columns=["y_true", "y_pred"])
    frame.insert(0, "filename", [f"photo_{number:03}.jpg" for number in range(1, 101)])
    frame.to_csv(folder / "cat_detector.csv", index=False)


def tumours(folder):
    """Three models, trained on half of the Wisconsin breast cancer data and tested on the other half."""
    data = load_breast_cancer(as_frame=True)
    labels = pd.Series(data.target_names[data.target])
    x_train, x_test, y_train, y_test = train_test_split(
        data.data, labels, test_size=0.5, stratify=labels, random_state=0
    )
    models = {
        "tree": DecisionTreeClassifier(max_depth=2, random_state=0),
        "forest": RandomForestClassifier(random_state=0),
        "linear": make_pipeline(StandardScaler(), LogisticRegression()),
    }
    for name, model in models.items():
        model.fit(x_train, y_train)
        frame = pd.DataFrame({"id": x_test.index, "y_true": y_test.to_numpy(), "y_pred": model.predict(x_test)})
        frame[[f"prob_{label}" for label in model.classes_]] = model.predict_proba(x_test).round(4)
        frame.to_csv(folder / "tumours" / f"{name}.csv", index=False)


def tickets(folder, rows=3000):
    """Simulated routing of support tickets. The new model is sharper, but takes many refunds for billing."""
    random, topics = np.random.default_rng(1), np.array(list(TOPICS))
    truth = random.choice(len(topics), rows, p=list(TOPICS.values()))
    frame = pd.DataFrame(
        {
            "ticket_id": [f"T{number:05}" for number in range(rows)],
            "channel": random.choice(["email", "chat", "phone"], rows, p=[0.5, 0.35, 0.15]),
            "region": random.choice(["Americas", "Asia-Pacific", "Europe"], rows),
            "y_true": topics[truth],
        }
    )
    difficulty = random.normal(size=(rows, len(topics)))
    clarity = np.where(frame["channel"] == "phone", 0.72, 1)  # transcripts of calls are noisy
    refunds = topics[truth] == "refunds"
    for name, skill, blind_spot in (("old", 2.2, 0), ("new", 3.0, 1.45)):
        evidence = 0.85 * difficulty + 0.5 * random.normal(size=difficulty.shape)
        evidence[np.arange(rows), truth] += skill * clarity - blind_spot * refunds
        evidence[:, list(TOPICS).index("billing")] += 0.6 * blind_spot * refunds
        odds = np.exp(skill * evidence) * list(TOPICS.values())
        scores = pd.DataFrame((odds / odds.sum(axis=1, keepdims=True)).round(3), columns="prob_" + topics)
        frame.assign(y_pred=topics[odds.argmax(axis=1)]).join(scores).to_csv(
            folder / "tickets" / f"{name}.csv", index=False
        )


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    for name in ("tumours", "tickets"):
        (target / name).mkdir(parents=True, exist_ok=True)
    for make in (cat_detector, tumours, tickets):
        make(target)
