"""What the user handed over: files, folders, standard input or frames, and the models' names."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import sys
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from f1report.errors import InputError, choices

_SIGNATURES = {
    b"PAR1": ".parquet",
    b"ARROW1": ".feather",
    b"\x93NUMPY": ".npy",
    b"PK\x03\x04": ".xlsx",
    b"{": ".json",
    b"[": ".json",
}


def _only_member(stream: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(stream)
    members = [m for m in archive.infolist() if not m.is_dir() and not m.filename.startswith("__MACOSX")]
    if len(members) != 1:
        raise ValueError(f"the archive holds {len(members)} files; unpack it and name the one to read")
    return archive.open(members[0])


_UNPACK: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
    ".zst": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}


@dataclass(frozen=True)
class File:
    name: str
    path: Path
    encoding: str | None
    content: bytes | None = None  # of a pipe, which can be read only once

    @staticmethod
    def at(given: str | os.PathLike[str], encoding: str | None) -> "File":
        name, path = os.fspath(given), Path(given).expanduser()
        if name == "-":
            return File("standard input", Path("stdin"), encoding, sys.stdin.buffer.read())
        if not path.exists():
            near = sorted(other.name for other in path.parent.glob(f"*{path.suffix}"))
            raise InputError(f"{name}: no such file. {choices(path.name, near, 'files there') if near else ''}".strip())
        return File(name, path, encoding, None if path.is_file() or path.is_dir() else path.read_bytes())

    @property
    def suffix(self) -> str:
        """What the content is, under any compression."""
        if self.content is not None:
            start = self.content[:100].removeprefix(b"\xef\xbb\xbf").lstrip()
            return next((suffix for signature, suffix in _SIGNATURES.items() if start.startswith(signature)), "")
        return _unpacked(self.path).suffix.lower()

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name}: {message}")

    def binary(self) -> Any:
        stream = pa.BufferReader(self.content) if self.content is not None else pa.OSFile(os.fsencode(self.path))
        return _UNPACK.get(self.path.suffix.lower(), lambda same: same)(stream)

    def seekable(self) -> Any:
        return pa.BufferReader(self.binary().read()) if self.path.suffix.lower() in _UNPACK else self.binary()

    def text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.binary(), encoding=self.encoding or "utf-8-sig")

    def parts(self) -> list["File"]:
        """The data files in a folder. Spark's markers and checksums start with _ or a dot."""
        found = (
            path.relative_to(self.path)
            for path in sorted(self.path.rglob("*"))
            if path.is_file() and path.stat().st_size
        )
        kept = (path for path in found if not any(piece.startswith(("_", ".")) for piece in path.parts))
        return [File(str(Path(self.name, path)), self.path / path, self.encoding) for path in kept]

    def checksum(self) -> str:
        """SHA-256. A folder's is that of its parts' checksums."""
        if self.content is not None:
            return hashlib.sha256(self.content).hexdigest()
        if self.path.is_dir():
            return hashlib.sha256("".join(part.checksum() for part in self.parts()).encode()).hexdigest()
        digest = hashlib.sha256()
        with self.path.open("rb") as stream:
            while block := stream.read(1 << 23):  # large, so that this thread seldom waits for the interpreter
                digest.update(block)
        return digest.hexdigest()


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in _UNPACK else path


@dataclass(frozen=True, eq=False)
class Source:
    data: Any  # a File or a frame
    model: str  # the name for its model
    named: bool = False  # by the user

    @property
    def shown_name(self) -> str:
        """For the report, which holds no folders."""
        return self.data.path.resolve().name if isinstance(self.data, File) else "DataFrame"


def source(given: Any, model: str, encoding: str | None, named: bool = False) -> Source:
    if isinstance(given, str | os.PathLike):
        return Source(File.at(given, encoding), model, named)
    if hasattr(given, "__arrow_c_stream__") and hasattr(given, "columns"):
        return Source(given, model, named)
    raise InputError(
        f"Expected a path or a DataFrame, not {type(given).__name__}. Try pandas.DataFrame({{'y_true': ..., 'y_pred': ...}})."
    )


def sources(inputs: Any, encoding: str | None) -> list[Source]:
    if isinstance(inputs, Mapping):
        found = [source(given, str(name), encoding, named=True) for name, given in inputs.items()]
    else:
        every = list(inputs) if isinstance(inputs, list | tuple) else [inputs]
        found = [source(given, name, encoding) for given, name in zip(every, _names(every), strict=True)]
    if not found:
        raise InputError("Give at least one prediction file.")
    return found


def _names(inputs: Sequence[Any]) -> list[str]:
    """A file's stem. Where stems collide, the part of the path that differs."""
    paths = {
        i: Path(os.path.normpath(Path("stdin" if given == "-" else given).absolute()))
        for i, given in enumerate(inputs)
        if isinstance(given, str | os.PathLike)
    }
    stems = {i: path.name if path.is_dir() else _unpacked(path).stem for i, path in paths.items()}
    names = [stems.get(i, "model" if len(inputs) == 1 else f"model {i + 1}") for i in range(len(inputs))]
    for stem in set(stems.values()):
        folders = {i: paths[i].parent.parts for i in paths if stems[i] == stem}
        if len(folders) > 1:
            start = len(os.path.commonprefix(list(folders.values())))
            end = len(os.path.commonprefix([parts[start:][::-1] for parts in folders.values()]))
            differing = {i: parts[start : len(parts) - end] for i, parts in folders.items()}
            # As few folders as tell them apart: the rest of a path is nobody's business.
            depth = next(
                (
                    d
                    for d in range(1, 99)
                    if len({parts[-d:] for parts in differing.values()}) == len(set(differing.values()))
                ),
                1,
            )
            for i, parts in differing.items():
                same_folder = list(folders.values()).count(folders[i]) > 1
                names[i] = "/".join([*parts[-depth:], *([paths[i].name] if same_folder else [])]) or stem
    return names
