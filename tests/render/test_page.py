import json
import re

import pytest

from f1report.metrics import METRICS
from tests.helpers import AWKWARD, Page, frame, rendered, simulated, write
from tests.render.reports import REPORTS

every_report = pytest.mark.parametrize("name", REPORTS)


def read(path):
    return Page(path.read_text(encoding="utf-8"))


def test_the_cat_detector_is_worked_step_by_step(saved):
    text = read(saved("cat detector")).text
    for sentence in (
        "It said cat on 55 examples and was right on 40.",
        "40 / (40 + 15) = 72.7%",
        "40 / (40 + 10) = 80.0%",
        "2 / (1/72.7% + 1/80.0%) = 76.2%",
        "(2 × 40) / (2 × 40 + 15 + 10) = 80/105 = 76.2%",
        "would be 50.0% accurate",
    ):
        assert sentence in text


@every_report
def test_every_metric_is_explained_and_every_link_leads_somewhere(saved, name):
    page, models = read(saved(name)), json.loads(saved(name, ".json").read_bytes())["models"]
    tables = [table for model in models for table in (model["metrics"], *model["classes"].values())]
    assert {f"m-{key}" for table in tables for key in table if key in METRICS} <= set(page.ids)
    assert {link.removeprefix("#") for link in page.links} <= set(page.ids)
    assert len(page.ids) == len(set(page.ids))


@every_report
def test_sentences_are_whole_and_grammatical(saved, name):
    text = read(saved(name)).text + saved(name, ".md").read_text(encoding="utf-8")
    plural_one = r"(?<![\d.,/])\b1 (examples|times|classes|labels|mistakes|rows|false alarms|answers|models|segments)\b"
    assert not re.search(rf"{plural_one}|\b(nan|inf)\b|undefined points|[a-z]\.\.(?!\.)|[\x02\x03]", text)


def test_one_model_is_never_compared(saved):
    assert not re.search("baseline|side by side|too close|compar(ed|ison)", read(saved("cat detector")).text)


def test_users_text_stays_text(saved):
    page = read(saved("awkward"))
    assert "script" not in page.tags
    assert all(link.startswith("#") for link in page.links)
    assert all(label in page.text for label in AWKWARD if label.isprintable())


def test_nothing_private_by_default():
    rows = [
        f"cust-{n},my card {n} was stolen,{'ab'[n % 2]},{answer}"
        for n, answer in enumerate(
            [*"abab", "ring Kim on 555", *["a long answer that may hold private text"] * 2, "dunno", "dunno"]
        )
    ]
    path = write("secret-folder/a.csv", " / ".join(["id,message,y_true,y_pred", *rows])).absolute()
    for suffix in (".html", ".md", ".json"):
        assert not re.search("cust-|stolen|secret-folder|Kim|private|message", rendered(suffix, path))
    assert "dunno" in rendered(".html", path)


def test_size_does_not_grow_with_the_rows():
    sizes = [
        len(rendered(".html", simulated(range(10), rows, (0.7, 0.8, 0.9), scores=True))) for rows in (2000, 40_000)
    ]
    assert sizes[1] < 1.15 * sizes[0] < 300_000


def test_the_largest_report_is_under_a_megabyte():
    labels = [f"{'退款' * 38} {n}" for n in range(1000)]
    frames = {
        f"{'模型' * 30} {name}": table.assign(site=labels[:400] * 10, note="长" * 400)
        for name, table in simulated(labels, 4000, [0.7] * 4).items()
    }
    assert len(rendered(".html", frames, by="site", examples=1000, show="note").encode()) < 1_000_000


def test_the_same_input_gives_the_same_bytes():
    table = frame("aabbc", "abbcc")
    assert [rendered(suffix, table) for suffix in (".html", ".json")] == [
        rendered(s, table) for s in (".html", ".json")
    ]
