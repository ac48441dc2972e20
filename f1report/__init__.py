"""Turn a classifier's predictions into a report that anyone can read."""

from f1report.api import Report, evaluate
from f1report.errors import InputError
from f1report.version import VERSION as __version__  # noqa: N811

__all__ = ["InputError", "Report", "__version__", "evaluate"]
