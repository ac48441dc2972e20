"""Writing files whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from f1report.errors import InputError


def check_target(path: Path, inputs: Sequence[Path]) -> None:
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path's, it takes a name that is too long
        raise InputError(f"{path} is a folder. Give -o a file name, such as {path / 'report.html'}.")
    for given in filter(os.path.exists, inputs):
        # A file written into a folder of parts would be read as one of them next time.
        if path.resolve().is_relative_to(given.resolve()) or (os.path.exists(path) and path.samefile(given)):  # noqa: PTH110
            raise InputError(f"{path} would be written over an input. Choose another name with -o.")


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Every file is written beside its target first, and they are moved into place only when all of them are."""
    drafts: dict[Path, Path] = {}
    try:
        for number, (path, content) in enumerate(contents.items()):
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = drafts.get(target) or target.with_name(f".f1report-{os.getpid()}-{number}.tmp")
            drafts[target].write_bytes(content)
            if target.exists():  # a report that was kept private stays so
                shutil.copymode(target, drafts[target])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another place with -o.") from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
