"""Redraws the README's picture. Usage: python -m tests.render.picture"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import f1report
from tests.helpers import ROOT, TICKETS

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    report = Path(folder, "report.html")
    f1report.evaluate(TICKETS, by="channel", unit="ticket", output=report)
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
    )
    page = browser.new_page(viewport={"width": 880, "height": 1100}, device_scale_factor=1.5)
    page.goto(report.as_uri())
    marks = page.locator(".hundreds").bounding_box()
    page.screenshot(
        path=ROOT / "docs/report.png", clip={"x": 0, "y": 20, "width": 880, "height": marks["y"] + marks["height"] - 8}
    )
