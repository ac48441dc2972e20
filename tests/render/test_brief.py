"""The two-page PDF."""

import json
import unicodedata
from functools import partial

import pytest
import typst
from pypdf import PdfReader

import f1report
from tests.helpers import AWKWARD, TICKETS, counted, simulated
from tests.render.reports import REPORTS


def letters(text):
    """Only the letters and digits, since a PDF's text has no reliable spaces. Arabic comes out in another order."""
    text = unicodedata.normalize("NFKC", text)
    return "".join(c for c in text if c.isalnum() and unicodedata.bidirectional(c) != "AL")


def pages_of(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def brief(inputs, **options):
    f1report.evaluate(inputs, output="brief.pdf", **options)
    return pages_of("brief.pdf")


@pytest.mark.parametrize("name", REPORTS)
def test_two_pages_with_the_decision_on_the_first(saved, name):
    pages = pages_of(saved(name, ".pdf"))
    advice = json.loads(saved(name, ".json").read_bytes())["verdict"].split(". ")[0]
    assert len(pages) == 2
    assert letters(advice) in letters(pages[0])
    assert "What the figures mean" in pages[1]
    assert not set("".join(pages)) & set("\x02\x03\x04\x05\x06")


def test_the_most_of_everything_still_fits():
    labels = [f"{'Wide words ' * 20}{n}" for n in range(12)]
    models = dict(zip(labels, simulated(labels, 500, [0.9] + [0.5] * 7, scores=True).values(), strict=False))
    pages = brief(
        models,
        require=["f1[*]>=1", "recall[*]>=1"],
        fail_if_worse=True,
        top_k=list(range(2, 12)),
        title=labels[0],
        about="Some words.\n\n" * 500,
        meta=[f"{label}={label}" for label in labels],
    )
    assert len(pages) == 2
    assert "Macro F1" in pages[1]


@pytest.mark.parametrize("words", ['#panic("x") *a* _b_ $c$ <d> @e', '#read("/etc/hostname") ] \\u{41}', *AWKWARD[:2]])
def test_users_text_is_set_and_never_run(words):
    table = counted((words, words, 30), (words, "b", 20), ("b", "b", 50))
    pages = brief({words: table}, title=words, about=words, positive=words)
    assert "".join(pages[0].split()).count("".join(words.split())) >= 4


def test_it_speaks_in_the_reader_s_own_numbers_and_words():
    pages = brief(TICKETS, unit="ticket", about="Routes support mail.")
    text = " ".join(" ".join(pages).split())
    for words in ("Routes support mail.", "Of every 100 refunds tickets", "101 / (101 + 138) = 42.3%", "84.8%"):
        assert words in text
    assert "example" not in text


def test_without_a_font_for_a_label_the_run_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr(typst, "compile", partial(typst.compile, ignore_system_fonts=True))
    pages = brief(TICKETS)
    assert "refunds" in pages[0]
    with pytest.raises(f1report.InputError, match="needs a font for '猫'"):
        f1report.evaluate(counted(("猫", "猫", 9), ("猫", "b", 3), ("b", "b", 9)), output="chinese.pdf")
    assert not (tmp_path / "chinese.pdf").exists()


def test_a_currency_and_a_unit_in_any_script_reach_the_words_and_the_chart():
    first, _ = brief(TICKETS, cost="refunds->billing=20", currency="zł", unit="заявка/заявки")
    assert "zł more per 1,000 заявки" in " ".join(first.split())
