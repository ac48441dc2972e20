import pytest

from f1report.errors import InputError
from f1report.reading.extract import extractor, refuse_wordy_answers


@pytest.mark.parametrize(
    ("classes", "answer", "first", "last"),
    [
        ("spam,ham", "Spam, because it is not HAM.", "spam", "ham"),
        ("spam,ham", "It may hamper you", None, None),
        ("spam,ham", "__spam__ or **ham**", "spam", "ham"),
        ("toxic,not toxic", "Is it toxic? It is not\ntoxic.", "toxic", "not toxic"),
        ("card,card lost", "Card lost, so no card", "card lost", "card"),
        ("card_lost,other", "I would say card lost.", "card_lost", "card_lost"),
        ("card,card_lost", "Not card_stolen but CARD_LOST", "card_lost", "card_lost"),
        ("0,1", "-1", None, None),
        ("C,C++", "C++ rather than C", "C++", "C"),
        ("A,B,C,D", "I'd take a guess: (B), a fair one", "B", "B"),
        ("A,B", "the answer is b", "B", "B"),
        ("us,US", "The US, not us", "US", "us"),
        ("1,4,5,-1", "Not 4.5 or 15: -1, on a scale of 1-5", "-1", "5"),
        ("正面,负面", "这是正面的", "正面", "正面"),
    ],
)
def test_a_class_is_found_as_whole_words(classes, answer, first, last):
    assert [extractor(rule, classes.split(","))(answer) for rule in ("first", "last")] == [first, last]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ('{"intent": "pay", "why": "not help"}', "pay"),
        ('Here {it} is:\n```json\n{"intent": "help"}\n```', "help"),
        ('{"result": {"intent": 1.10}}', "1.10"),
        ('{"intent": true}', "True"),
        ('{"intent": null}', None),
        ('{"intent": ["pay", "help"]}', None),
        ('{"intent": "pa', None),
        ("pay", None),
        pytest.param('{"a":' * 100_000, None, id="deep"),
    ],
)
def test_a_json_answer_gives_the_value_of_its_key(answer, expected):
    assert extractor("json:intent", [])(answer) == expected


def test_a_pattern_gives_its_first_group():
    extract = extractor(r"re:Answer:( \w+)?", [])
    assert [extract(answer) for answer in ("A or B? Answer: B.", "Answer:", "B")] == ["B", None, None]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("re:is (\\w+", "unterminated subpattern at position 3"),
        ("re:\\w+", "has no group"),
        ("json:", "takes first, last"),
        ("middle", "not 'middle'"),
    ],
)
def test_a_bad_rule_is_explained(rule, message):
    with pytest.raises(InputError, match=message):
        extractor(rule, ["a"])


def test_many_answers_that_hold_a_class_stop_the_run():
    refuse_wordy_answers("a.csv", {"I cannot say": 50, "It is spam": 9}, 100, ["spam", "ham"])
    with pytest.raises(InputError, match=r"30% of the answers .* 'It is spam'.* --extract first"):
        refuse_wordy_answers("a.csv", {"Ham, I think": 10, "It is spam": 20}, 100, ["spam", "ham"])
