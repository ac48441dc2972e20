"""Writing files whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from f1report.errors import InputError
from f1report.paths import real_path

STANDARD_INPUT = 0
Source = Path | int  # a file, a folder of parts, or a file descriptor


def check_target(path: Path, sources: Sequence[Source]) -> None:
    if os.path.isdir(path):  # noqa: PTH112 - unlike Path's, it takes a name that is too long
        raise InputError(f"{path} is a folder. Give -o a file name, such as {path / 'report.html'}.")
    if any(_would_change(source, path) for source in sources):
        raise InputError(f"{path} would be written over an input. Choose another name with -o.")


def _would_change(source: Source, target: Path) -> bool:
    if not os.path.exists(source):  # noqa: PTH110
        return False
    # A file written into a folder of parts would be read as one of them next time.
    if isinstance(source, Path) and real_path(target).is_relative_to(real_path(source)):
        return True
    return os.path.exists(target) and os.path.samefile(target, source)  # noqa: PTH110, PTH121


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Every file is written beside its target first, and they are moved into place only when all of them are."""
    drafts: list[tuple[Path, Path]] = []
    try:
        for path, content in contents.items():
            target = real_path(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            # A random name, since other threads, processes and containers may be saving to this folder.
            draft = target.with_name(f".f1report-{os.urandom(8).hex()}.tmp")
            drafts.append((draft, target))
            draft.write_bytes(content)
            if target.exists():  # a report that was kept private stays so
                shutil.copymode(target, draft)
        for draft, path in drafts:
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another place with -o.") from error
    finally:
        for draft, _ in drafts:
            draft.unlink(missing_ok=True)
