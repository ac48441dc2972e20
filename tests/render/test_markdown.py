"""The summary, rendered by GitHub's own parser."""

import re

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from f1report.text import printable
from tests.helpers import AWKWARD, TICKETS, Page, rendered, simulated
from tests.render.reports import REPORTS


def on_github(markdown):
    return cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)


def test_a_reviewer_sees_the_verdict_the_table_and_the_gates():
    markdown = rendered(".md", TICKETS, fail_if_worse=True, report_url="https://example.com/a (1).html")
    assert markdown.startswith("<!-- f1report -->\n")
    page = Page(on_github(markdown))
    for words in (
        "new is better than old overall, but worse on refunds.",
        "+9.3, better",
        "Failed --fail-if-worse",
        "−13.7 worse",
    ):
        assert words in page.text
    assert page.links == ["https://example.com/a%20%281%29.html"]


@pytest.mark.parametrize("name", REPORTS)
def test_tables_and_folds_stay_whole(saved, name):
    markdown = saved(name, ".md").read_text(encoding="utf-8")
    html = on_github(markdown)
    assert (html.count("<table>"), html.count("<details>"), html.count("</details>")) == (2, 2, 2)
    assert not re.search(r"<td[^>]*></td>", html)
    assert len(markdown) < 60_000


def test_labels_cannot_mention_link_or_break_a_table(saved):
    html = on_github(saved("awkward", ".md").read_text(encoding="utf-8"))
    assert not {"a", "script", "img"} & set(Page(html).tags)
    assert not re.search(r"[@#$]", re.sub("<code>.*?</code>", "", html))
    cells = {Page(cell).text for cell in re.findall("<td[^>]*>(.*?)</td>", html)}
    assert cells >= set(map(printable, AWKWARD))


@pytest.mark.parametrize("title", ["@team", "www.example.com", "GH-26", "a|b <i>", "deadbeef1"])
def test_a_title_that_github_would_act_on_is_code(title):
    assert f"`{title}`" in rendered(".md", TICKETS[0], title=title)


def test_the_longest_summary_fits_in_a_comment():
    labels = [f"{'`|' * 200}{'`' * 90}{n}" for n in range(1000)]
    frames = dict(zip(labels, simulated(labels, 3000, [0.9] + [0.5] * 24).values(), strict=False))
    assert (
        len(rendered(".md", frames, require=["f1[*]>=1", "recall[*]>=1"], fail_if_worse=True, title=labels[0])) < 60_000
    )
