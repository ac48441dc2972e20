from functools import cache

import pytest

import f1report
from tests.render.reports import REPORTS


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """The path of one of the REPORTS in some format. Each is made once."""
    folder = tmp_path_factory.mktemp("reports")

    @cache
    def report(name):
        inputs, options = REPORTS[name]()
        return f1report.evaluate(inputs, **options)

    @cache
    def path(name, suffix=".html"):
        report(name).save(folder / f"{name}{suffix}")
        return folder / f"{name}{suffix}"

    return path
