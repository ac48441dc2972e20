import pytest
from hypothesis import given
from hypothesis import strategies as st

from f1report import text


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (80 / 105, "76.2%"),
        (1, "100.0%"),
        (0.99996, ">99.9%"),
        (0, "0.0%"),
        (0.0004, "<0.1%"),
        (float("nan"), "undefined"),
    ],
)
def test_only_what_is_all_or_nothing_is_shown_so(value, shown):
    assert text.percent(value) == shown


@given(st.text())
def test_users_text_cannot_leave_its_marks(words):
    assert text.restyle(f"a {text.quoted(words)} b", str, lambda _: "X") == "a X b"
