"""Paths as users give them."""

import os
from pathlib import Path


def user_path(given: str | os.PathLike[str]) -> Path:
    """The path with ~ expanded. A name such as ~$book.xlsx stays as it is, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(given))  # noqa: PTH111


def real_path(path: Path) -> Path:
    """The path with its links followed. A loop of links stays as it is, where `Path.resolve` would raise."""
    return Path(os.path.realpath(path))
