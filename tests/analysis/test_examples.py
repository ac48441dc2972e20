import pandas as pd

from tests.helpers import TICKETS, Page, rendered, result


def test_the_most_confident_mistakes_and_the_broken_rows():
    old, new = (pd.read_csv(path, index_col="ticket_id") for path in TICKETS)
    examples = result(*TICKETS, examples=4, show="channel")["models"][1]["examples"]
    confidence, wrong = new.filter(like="prob_").max(axis=1), new["y_true"] != new["y_pred"]
    for kind, rows in (("mistakes", wrong), ("broken", wrong & (old["y_true"] == old["y_pred"]))):
        assert [example["confidence"] for example in examples[kind]] == confidence[rows].nlargest(4).tolist()
        for example in examples[kind]:
            row = new[rows].loc[example["shown"]["id"]]
            assert [example["actual"], example["predicted"], example["shown"]["channel"]] == row[
                ["y_true", "y_pred", "channel"]
            ].tolist()


def test_label_sets_are_spelled_out():
    data = result('y_true,y_pred / "a,b",a / b,b / a,', multilabel=True, examples=5)
    assert [(e["actual"], e["predicted"]) for e in data["models"][0]["examples"]["mistakes"]] == [
        ("a", "(none)"),
        ("a, b", "a"),
    ]


def test_the_report_says_at_its_top_that_it_holds_rows():
    assert Page(rendered(".html", TICKETS, examples=2)).text.index("holds row-level data") < 50
    assert "T0" not in rendered(".html", TICKETS) + rendered(".json", TICKETS)
