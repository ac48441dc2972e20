"""Delimited text as people save and type it."""

import pytest

from tests.helpers import outcomes, refusal, result, write

ROWS = ["1,cat,cat", "2,dog,dog", "3,dog,cat", "4,bird,bird", "5,cat,bird"]
HEADER, BODY = "id,y_true,y_pred\n", "\n".join(ROWS) + "\n"
CLEAN = HEADER + BODY
EXPECTED = {"bird": (1, 1, 0), "cat": (1, 1, 1), "dog": (1, 0, 1)}
BARE = "y_true,y_pred\n" + "".join(f"{row[2:]}\n" for row in ROWS)

UNTIDY = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "excel's separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Results for March, final\n\n" + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "comment": "# made by train.py\n" + CLEAN,
    "empty rows": HEADER + "\n,,\n" + BODY + ",,\n \n\n",
    "trailing separators": HEADER + BODY.replace("\n", ",\n"),
    "trailing separators on all lines": CLEAN.replace("\n", ",,\n"),
    "one trailing separator": CLEAN.replace("dog,cat\n", "dog,cat,\n"),
    "empty first column": "," + CLEAN.replace("\n", "\n,").rstrip(","),
    "spaces": CLEAN.replace(",", " , "),
    "no-break spaces": CLEAN.replace("cat\n", "cat\u00a0\n"),
    "header case": "ID,Y True,Y-PRED\n" + BODY,
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.split()),
    "space before quotes": CLEAN.replace(",cat", ', "cat"'),
    "line breaks in quotes": "text," + HEADER + "".join(f'"a,\n""b""\n9,cat,cat",{row}\n' for row in ROWS),
    "inches": "size," + HEADER + "".join(f'5" disk,{row}\n' for row in ROWS),
    "tabs with unescaped quotes": ("text," + HEADER + "".join(f'"so he said,{row}\n' for row in ROWS)).replace(
        ",", "\t"
    ),
    "repeated header": HEADER + "\n".join([*ROWS[:2], HEADER.strip(), *ROWS[2:]]),
    "totals": CLEAN + "Total,5,3\n",
    "totals among the labels": BARE + "Total,5\n",
    "short totals": CLEAN + "Total,5\n",
    "units": HEADER + "(no.),(class),(class)\n" + BODY,
    "types": BARE.replace("\n", "\nstring,string\n", 1),
    "footer": BARE + "\nExported on 2026-03-31 by the nightly job\n",
    "padded footer": BARE + "Source: test set,\n",
    "markdown table": "".join(f"| {line.replace(',', ' | ')} |\n" for line in [HEADER.strip(), "---,---,---", *ROWS]),
    "r's write.table": "y_true y_pred\n" + BODY.replace(",", " "),
}


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_text_gives_the_clean_result(name):
    data = result(write("a.txt" if "write.table" in name else "a.csv", UNTIDY[name].encode()))
    assert outcomes(data) == EXPECTED
    assert data["models"][0]["rows"] == 5


@pytest.mark.parametrize("name", ["line breaks in quotes", "repeated header", "inches", "one trailing separator"])
def test_rows_survive_the_edges_of_blocks(name, monkeypatch):
    monkeypatch.setattr("f1report.reading.formats.text_rows.BLOCK", 7)
    assert outcomes(result(write("a.csv", UNTIDY[name].encode()))) == EXPECTED


def test_decimal_commas_and_percentages():
    clean = result("y_true,y_prob / 1,0.9 / 0,0.25 / 1,0.4")
    assert result("y_true;y_prob / 1;0,9 / 0;0,25 / 1,0;0,4") == clean
    assert result("y_true,y_prob / 1,90% / 0,25 % / 1,40%") == clean


def test_total_may_be_a_class():
    assert outcomes(result("y_true,y_pred / date,date / Total,date / Total,Total"))["Total"] == (1, 0, 1)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding):
    path = write("a.csv", CLEAN.replace("cat", "chât").encode(encoding))
    assert "--encoding" in refusal(path)
    assert "chât" in result(path, encoding=encoding)["classes"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        (CLEAN + "6,ca", "line 7 has 2 of the header’s 3 cells"),
        (CLEAN + '6,cat,"ca', "line 7 opens a quote"),
        (CLEAN.replace("2,dog", '2,"dog'), "line 3 opens a quote"),
        (CLEAN.replace("3,dog", "3,big, dog"), "line 4 has 4 cells"),
        ("y_true,y_prob\n1,0.9\n0,0.1\n1,high\n", "row 3 has 'high' in 'y_prob'"),
    ],
)
def test_broken_text_is_refused_by_line(text, words):
    message = refusal(write("a.csv", text.encode()))
    assert message.startswith("a.csv: ")
    assert words in message


@pytest.mark.parametrize(
    "footer", ["Total,2,1", "Total,1,1", "Average,2,2", ",3,3", "EU Total,2,2", "Subtotal,2,2 / Subtotal,2,2"]
)
def test_sums_of_zeros_and_ones_are_no_rows(footer):
    data = result(f"id,y_true,y_pred / 1,1,1 / 2,0,0 / 3,1,0 / 4,0,0 / {footer}")
    assert (data["classes"], data["models"][0]["rows"]) == (["0", "1"], 4)


@pytest.mark.parametrize("total", ["Total,Total,14", "All,All,14", "a Total,,7"])
def test_totals_of_counts_are_no_rows(total):
    assert result(f"y_true,y_pred,count / a,a,5 / a,b,2 / b,b,7 / {total}")["models"][0]["rows"] == 14


@pytest.mark.parametrize(
    "rows",
    [
        '"[0, 2]",[0] / [1],[1] / [2],[1]',
        "text,text / a,a / b,a",
        "good,good / poor,good / average,",
        "cat,cat / dog,cat / great white shark,",
    ],
)
def test_odd_rows_that_are_data_stay(rows):
    assert result(f"y_true,y_pred / {rows}")["models"][0]["rows"] == 3


@pytest.mark.parametrize("word", ["Total", "All", "Grand Total"])
@pytest.mark.parametrize(
    "margins", ["a,{0},7 / b,{0},9", "{0},a,6 / {0},b,10", "a,{0},7 / b,{0},9 / {0},a,6 / {0},b,10 / {0},{0},16"]
)
def test_margins_of_a_pivot_table_are_no_rows(word, margins):
    clean = "y_true,y_pred,count / a,a,5 / a,b,2 / b,a,1 / b,b,8"
    assert outcomes(result(f"{clean} / {margins.format(word)}")) == outcomes(result(clean))


def test_a_counted_class_may_be_called_total():
    counted = "y_true,y_pred,count / a,a,5 / b,b,4 / a,Total,1 / Total,Total,10"
    assert outcomes(result(counted))["Total"] == (10, 1, 0)


def test_subtotals_that_look_like_labels():
    rows = " / ".join(f"{region},1,1 / {region},1,0 / {region},0,1 / Subtotal,2,2" for region in ("EU", "US"))
    assert result(f"region,y_true,y_pred / {rows}")["classes"] == ["0", "1"]
