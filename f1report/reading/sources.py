"""What the user handed over, and the name that each model gets from it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from f1report.errors import InputError
from f1report.reading.files import File, unpacked


@dataclass(frozen=True, eq=False)
class Source:
    data: Any  # a File or a frame
    model: str  # the name for its model
    named: bool = False  # by the user

    @property
    def shown_name(self) -> str:
        """For the report, which holds no folders."""
        return _full(self.data.path).name if isinstance(self.data, File) else "DataFrame"

    def checksum(self) -> str | None:
        return self.data.checksum() if isinstance(self.data, File) else None


def source(given: Any, model: str, encoding: str | None, named: bool = False) -> Source:
    if isinstance(given, str | os.PathLike):
        return Source(File.at(given, encoding), model, named)
    if hasattr(given, "__arrow_c_stream__") and hasattr(given, "columns"):
        return Source(given, model, named)
    advice = "Try pandas.DataFrame({'y_true': ..., 'y_pred': ...})."
    raise InputError(f"Expected a path or a DataFrame, not {type(given).__name__}. {advice}")


def sources(inputs: Any, encoding: str | None) -> list[Source]:
    if isinstance(inputs, Mapping):
        found = [source(given, str(name), encoding, named=True) for name, given in inputs.items()]
    else:
        every = list(inputs) if isinstance(inputs, list | tuple) else [inputs]
        found = [source(given, name, encoding) for given, name in zip(every, _names(every), strict=True)]
    if not found:
        raise InputError("Give at least one prediction file.")
    return found


def _full(path: Path) -> Path:
    return Path(os.path.normpath(path.expanduser().absolute()))


def _names(inputs: Sequence[Any]) -> list[str]:
    """A file's stem. Where stems collide, the part of the path that differs."""
    names = ["model" if len(inputs) == 1 else f"model {number + 1}" for number in range(len(inputs))]
    by_stem: dict[str, dict[int, Path]] = {}
    for number, given in enumerate(inputs):
        if isinstance(given, str | os.PathLike):
            path = _full(Path("stdin" if given == "-" else given))
            by_stem.setdefault(path.name if os.path.isdir(path) else unpacked(path).stem, {})[number] = path  # noqa: PTH112
    for stem, paths in by_stem.items():
        folders = [path.parent.parts for path in paths.values()]
        for (number, path), differing in zip(paths.items(), _differing(folders), strict=True):
            shares_folder = folders.count(path.parent.parts) > 1
            names[number] = "/".join([*differing, *[path.name] * shares_folder]) or stem
    return names


def _differing(folders: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """As few folders as tell them apart: the rest of a path is nobody's business."""
    distinct = len(set(folders))
    while all(folders) and len({parts[0] for parts in folders}) == 1:
        folders = [parts[1:] for parts in folders]
    while all(folders) and len({parts[-1] for parts in folders}) == 1:
        folders = [parts[:-1] for parts in folders]
    shortened = ([parts[-depth:] for parts in folders] for depth in range(1, max(map(len, folders)) + 1))
    return next((short for short in shortened if len(set(short)) == distinct), folders)
