"""Entities, grades, ranked labels and free-text answers, in each form that a file gives them."""

import json
from pathlib import Path

import pandas as pd
import pytest
from seqeval.metrics.sequence_labeling import get_entities

from tests.helpers import frame, refusal, write
from tests.reading.advice import predictions

TRUE = [["B-PER", "I-PER", "O", "B-LOC"], ["I-LOC", "O"], ["O"], ["B-PER", "B-PER"]]
PRED = [["B-PER", "O", "O", "I-LOC"], ["I-LOC", "B-ORG"], ["O"], ["B-PER", "I-PER"]]
TOKENS = pd.DataFrame({"sentence_id": range(4), "y_true": TRUE, "y_pred": PRED}).explode(["y_true", "y_pred"])


def conll(name, *columns, separator=" "):
    sentences = (zip(*tags, strict=True) for tags in zip(*columns, strict=True))
    lines = ("\n".join(separator.join(['"', *tags]) for tags in sentence) for sentence in sentences)
    start = separator.join(["-DOCSTART-", *"O" * len(columns)])
    return write(name, "\n\n".join([start, *lines]).encode())


def spans(sentences):
    return [[{"start": a, "end": b + 1, "label": name} for name, a, b in get_entities(tags)] for tags in sentences]


def saved(table, name):
    table.to_csv(name, index=False)
    return Path(name)


FORMS = {
    "conll": lambda: predictions(conll("a.txt", TRUE, PRED)),
    "conll with tabs": lambda: predictions(conll("a.conll", PRED, TRUE, PRED, separator="\t")),
    "conll with a truth file": lambda: predictions(conll("a", PRED), truth_file=conll("t", TRUE, separator="\t")),
    "token rows": lambda: predictions(saved(TOKENS, "a.csv")),
    "token rows by --group": lambda: predictions(TOKENS.rename(columns={"sentence_id": "s"}), group="s"),
    "lists": lambda: predictions(frame(TRUE, PRED)),
    "lists in text": lambda: predictions(saved(frame(TRUE, map(json.dumps, PRED)), "a.csv")),
    "tags with spaces": lambda: predictions(saved(frame(map(" ".join, TRUE), map(" ".join, PRED)), "a.csv")),
    "spans": lambda: predictions(frame(spans(TRUE), spans(PRED))),
    "spans in text": lambda: predictions(saved(frame(spans(TRUE), spans(PRED)), "a.csv")),
}


def entities(task, codes):
    found = task.members(codes)
    return {
        (row, task.classes[label], start, end - 1)
        for row, label, start, end in zip(found.row, found.label, *found.span, strict=True)
    }


@pytest.mark.parametrize("form", FORMS)
def test_entities_in_every_form_are_seqevals(form):
    found = FORMS[form]()
    (model,) = found.models
    assert (found.task.name, found.task.classes, len(model.y_pred)) == ("entities", ("LOC", "ORG", "PER"), 4)
    assert model.rows.groups is None
    for codes, sentences in ((model.rows.y_true, TRUE), (model.y_pred, PRED)):
        expected = {(row, *entity) for row, tags in enumerate(sentences) for entity in get_entities(tags)}
        assert entities(found.task, codes) == expected


def test_segments_weights_groups_and_pairs_are_per_sentence():
    tokens = TOKENS.assign(
        site=TOKENS["sentence_id"] % 2, sample_weight=TOKENS["sentence_id"] + 1, doc=TOKENS.index // 2
    )
    old, new = predictions(tokens, tokens.sort_index(ascending=False, kind="stable"), by="site", group="doc").models
    assert old.rows is new.rows
    assert (old.rows.weights.tolist(), old.rows.groups.tolist()) == ([1, 2, 3, 4], [0, 0, 1, 1])
    assert old.rows.segments["site"].codes.tolist() == [0, 1, 0, 1]


def test_a_sentence_may_open_with_a_type_that_the_truth_lacks():
    assert predictions(conll("a.txt", [*TRUE, ["O"]], [*TRUE, ["B-ORG"]])).task.classes == ("LOC", "ORG", "PER")


def test_a_tagger_that_finds_nothing():
    nothing = [["O"] * len(tags) for tags in TRUE]
    beside = predictions(conll("a.txt", TRUE, nothing))
    apart = predictions(conll("a.txt", nothing), truth_file=conll("t.txt", TRUE))
    for found in (beside, apart):
        assert (found.task.classes, entities(found.task, found.models[0].y_pred)) == (("LOC", "PER"), set())


def test_tags_that_cannot_be_read():
    assert "--group" in refusal(TOKENS.drop(columns="sentence_id"))
    assert "row 2: the truth has 2 tags, and the prediction 1" in refusal(frame(TRUE, [PRED[0], ["O"], *PRED[2:]]))
    assert "a.txt, row 9: 'ORG' is no tag" in refusal(conll("a.txt", TRUE, [PRED[0], ["O", "ORG"], *PRED[2:]]))
    assert "--strict-tags needs tags" in refusal(frame(["big cat", "dog"], ["dog", "dog"]), strict_tags=True)
    assert "--truth-file" in refusal(conll("a.txt", PRED))
    assert predictions(TOKENS, entities=False).task.name == "multiclass"


def test_grades_keep_their_order_and_all_count():
    found = predictions("y_true,y_pred / high,Mid / low,low", order="low<mid<high")
    assert (found.task.kind.name, found.task.classes) == ("grades", ("low", "mid", "high"))
    assert found.models[0].y_pred.tolist() == [1, 0]
    assert "row 3, '7', is not among the grades" in refusal("y_true,y_pred / 1.0,1 / 7,2 / 2,2", order="1..5")


def test_ranked_labels_in_a_cell_or_after_the_id():
    table = frame("abc", [["b", "a", "c"], ["b", "x"], ["c", "a", "b"]])
    lines = write("a.txt", "3.jpg c a / 1.jpg b a / 2.jpg b x")
    truth = write("t.txt", "1.jpg a / 2.jpg b / 3.jpg c")
    for found in (predictions(table, top_k=2), predictions(lines, truth_file=truth, top_k=2)):
        assert found.models[0].scores.ranked.tolist() == [[1, 1, 2], [0, 3, 0]]
        assert found.models[0].y_pred.tolist() == [1, 1, 2]
    assert "--top-k" in refusal(table)


@pytest.mark.parametrize("answer", ["**cat**", "**Cat**.", "_cat_", "`cat`", '"**cat.**"'])
def test_markdown_around_an_answer(answer):
    assert predictions(frame(["cat", "dog"], [answer, "dog"])).models[0].y_pred.tolist() == [0, 1]


def test_extracted_answers():
    table = frame(["cat", "dog", "dog", "cat"], ["A cat, not a dog", "It is a DOG.", "No idea", "cat"])
    assert "--extract" in refusal(table)
    (model,) = predictions(table, extract="first").models
    assert (model.y_pred.tolist(), model.extracted) == ([0, 1, 3, 0], 0.75)
