import email
import email.policy

import pytest

from tests.helpers import AWKWARD, TICKETS, Page, refusal, rendered


def parsed(text):
    return email.message_from_string(text, policy=email.policy.default)


def test_a_draft_that_is_ready_to_send():
    mail = parsed(rendered(".eml", TICKETS, to=["team@example.com", "Équipe <qa@example.com>"], fail_if_worse=True))
    assert mail["Subject"] == "[Gate failed] Model comparison: new is better than old overall, but worse on refunds"
    assert mail["To"] == "team@example.com, Équipe <qa@example.com>"
    assert (mail["X-Unsent"], mail["Date"], mail["Message-ID"]) == ("1", None, None)
    text, html = (mail.get_body((kind,)).get_content() for kind in ("plain", "html"))
    for words in ("84.8%", "more than chance explains", "avoiding false alarms", "--fail-if-worse"):
        assert words in text
        assert words in Page(html).text
    (chart,) = (part for part in mail.walk() if part.get_content_type() == "image/png")
    assert f'src="cid:{chart["Content-ID"].strip("<>")}"' in html
    assert chart.get_content().startswith(b"\x89PNG")
    (attached,) = mail.iter_attachments()
    assert attached.get_content() == rendered(".html", TICKETS, fail_if_worse=True)


@pytest.mark.parametrize(
    "name", ["awkward", "thousand classes", "twenty models", "chinese and arabic", "one row", "label sets"]
)
def test_the_body_stays_within_what_gmail_and_outlook_show(saved, name):
    raw = saved(name, ".eml").read_bytes()
    mail = parsed(raw.decode("ascii"))
    html = mail.get_body(("html",)).get_content()
    assert not {"svg", "details", "script", "style"} & set(Page(html).tags)
    assert len(html.encode()) < 50_000
    assert max(map(len, raw.split(b"\r\n"))) < 999
    assert not [defect for part in mail.walk() for defect in part.defects]


@pytest.mark.parametrize("title", [*AWKWARD[-4:], "a\r\nBcc: x@example.com"])
def test_a_title_cannot_add_a_header(title):
    mail = parsed(rendered(".eml", TICKETS[0], title=title))
    assert set(mail) == {"X-Unsent", "Subject", "MIME-Version", "Content-Type"}
    assert title[:1] in mail["Subject"]
    assert "\n" not in mail["Subject"]


@pytest.mark.parametrize("address", ["team", "a@example.com\nBcc: b@example.com", "a@", "<", ""])
def test_a_bad_address_is_refused(address):
    assert "--to" in refusal(*TICKETS, to=address)
