"""The page in Chromium. Set F1REPORT_BROWSER to its path if it is not on PATH."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

import f1report
from tests.helpers import SAMPLES, counted
from tests.render.reports import REPORTS

every_report = pytest.mark.parametrize("name", REPORTS)
PHONE, DESKTOP = 390, 1280

OPEN_FOLDS = "document.querySelectorAll('details:not(.long)').forEach(fold => fold.open = true)"
CHART_FAULTS = """() => [...document.querySelectorAll('svg')].flatMap(svg => {
    const frame = svg.getBoundingClientRect(), scale = frame.width / svg.viewBox.baseVal.width, faults = [];
    const texts = [...svg.querySelectorAll('text')].filter(text => getComputedStyle(text).opacity !== '0');
    const boxes = texts.map(text => text.getBoundingClientRect());
    boxes.forEach((a, i) => {
        const words = texts[i].textContent;
        if (parseFloat(getComputedStyle(texts[i]).fontSize) * scale < 10) faults.push(`small: ${words}`);
        if (Math.max(frame.left - a.left, a.right - frame.right, frame.top - a.top, a.bottom - frame.bottom) > 1)
            faults.push(`clipped: ${words}`);
        boxes.slice(0, i).forEach((b, j) => {
            const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
            const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
            if (across > 1 && down > 3) faults.push(`${words} overlaps ${texts[j].textContent}`);
        });
    });
    return faults;
})"""


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("F1REPORT_BROWSER"), "chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, filter(None, names))), None)):
        (pytest.fail if os.environ.get("F1REPORT_BROWSER") else pytest.skip)(
            "no Chromium on PATH or in F1REPORT_BROWSER"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking", "--disable-quic"]
        )


@pytest.fixture
def visit(browser):
    contexts = []

    def open_page(path, width=DESKTOP, scripts=False):
        contexts.append(
            browser.new_context(
                viewport={"width": width, "height": 844}, java_script_enabled=scripts, bypass_csp=scripts
            )
        )
        page = contexts[-1].new_page()
        page.requested = []
        page.on("request", lambda request: page.requested.append(request.url))
        page.goto(path.absolute().as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.mark.parametrize(
    ("name", "number", "charts"), [("cat detector", "76.2%", 2), ("tickets", "84.8%", 9), ("awkward", "constructor", 8)]
)
def test_numbers_and_marks_show_without_scripts_or_requests(visit, saved, name, number, charts):
    page = visit(saved(name))
    assert number in page.inner_text("main")
    assert page.locator("svg").count() == charts
    for chart in page.locator("svg").all():
        assert chart.locator(".mark-symbol path").first.is_visible()
        assert chart.locator(".mark-symbol title").first.text_content()
    assert page.requested == [saved(name).as_uri()]
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv]", "content")


def test_a_lopsided_matrix_is_the_right_way_round(visit, tmp_path):
    f1report.evaluate(
        counted(("yes", "yes", 60), ("yes", "no", 211), ("no", "yes", 2), ("no", "no", 4700)), output="a.html"
    )
    matrix = visit(tmp_path / "a.html").locator(".matrix")

    def middle(selector, text):
        box = matrix.locator(selector).get_by_text(text, exact=True).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    misses, alarms = (matrix.locator("td", has_text=text) for text in ("missed", "false alarm"))
    box = misses.bounding_box()
    assert misses.inner_text().split()[:2] == ["211", "77.9%"]
    assert box["x"] < middle("thead", "no")[0] < box["x"] + box["width"]
    assert box["y"] < middle("tbody", "yes")[1] < box["y"] + box["height"]
    assert middle("thead", "Actually")[0] < middle("thead", "Predicted")[0]
    colours = [cell.evaluate("cell => getComputedStyle(cell).backgroundColor") for cell in (misses, alarms)]
    assert colours[0] != colours[1]


@every_report
@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_nothing_is_cut_off_overlaps_or_scrolls_sideways(visit, saved, name, width):
    page = visit(saved(name), width)
    page.evaluate(OPEN_FOLDS)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.evaluate(CHART_FAULTS) == []


@pytest.mark.parametrize("name", ["cat detector", "tickets", "tumours", "rare positives", "twenty models"])
def test_a_phones_first_screen_has_the_decision(visit, saved, name):
    page = visit(saved(name), PHONE)
    for part in (".headline", ".evidence", ".facts", ".tiles li"):
        box = page.locator(part).first.bounding_box()
        assert box["y"] + box["height"] < 844, part


@pytest.mark.parametrize("name", ["cat detector", "tickets", "tumours", "label sets", "no positives"])
def test_axe_finds_nothing(visit, saved, name):
    page = visit(saved(name), PHONE, scripts=True)
    page.evaluate(OPEN_FOLDS)
    violations = Axe().run(page).response["violations"]
    assert [(violation["id"], violation["nodes"][0]["html"]) for violation in violations] == []


def test_folded_explanations_open_for_a_link_and_for_print(visit, saved):
    page = visit(saved("cat detector"))
    page.click("a[href='#m-mcc']")
    assert page.evaluate("document.getElementById('m-mcc').checkVisibility()")
    assert not page.evaluate("document.getElementById('m-kappa').checkVisibility()")
    page.emulate_media(media="print")
    assert page.evaluate("document.getElementById('m-kappa').checkVisibility()")


def test_a_print_says_which_long_tables_it_leaves_out(visit, saved):
    page = visit(saved("thousand classes"))
    page.emulate_media(media="print")
    summary = page.locator("details.long > summary").first
    assert summary.is_visible()
    assert "not printed" in summary.evaluate("line => getComputedStyle(line, '::after').content")


def test_a_report_in_a_notebook_leaves_the_notebook_alone(visit, tmp_path):
    shown = f1report.evaluate(SAMPLES / "cat_detector.csv")._repr_html_()
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8><h1>Notebook</h1>{shown}", encoding="utf-8")
    page = visit(tmp_path / "notebook.html")
    assert page.evaluate("getComputedStyle(document.querySelector('h1')).fontSize") == "32px"
    inside = page.frame_locator("iframe")
    inside.locator("nav a").last.click()
    assert "76.2%" in inside.locator("main").inner_text()
