"""A file's bytes, whether it is plain, compressed, in another encoding or standard input."""

import bz2
import glob
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from basketry.common.errors import InputError, option
from basketry.common.limits import LONGEST_ROW

BLOCK_SIZE = 1 << 20
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
_UNREADABLE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


@dataclass
class Gauge:
    share: float = 0.0
    """How much of the file has been read, or 0 if that is unknown."""


def label_of(path: Path) -> str:
    """What a message calls the file."""
    return "standard input" if str(path) == "-" else str(path)


def files_at(path: Path) -> list[Path]:
    """A file itself, or those that a folder holds or a pattern matches, in order of their names."""
    if path.is_dir():
        # Spark and Hadoop leave markers and checksums beside the data.
        found = [
            one
            for one in path.rglob("*")
            if not any(part.startswith((".", "_")) for part in one.relative_to(path).parts)
        ]
    elif path.exists() or glob.escape(str(path)) == str(path):
        return [path]
    else:
        found = list(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    return sorted(filter(Path.is_file, found))


def suffix_of(path: Path) -> str:
    """The ending that tells the format: `.csv` for `orders.CSV.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path).suffix.lower()


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file's content. Any failure to get at it becomes an `InputError`."""
    with _opened(path) as (_, content):
        yield content


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file as it is stored, and its content."""
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
            yield file, _decompressed(file, path, stack)
    except _UNREADABLE as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {label_of(path)}: {cause}.") from error


def byte_blocks(path: Path) -> Iterator[bytes]:
    """The file's bytes, a block at a time, without a leading byte order mark."""
    with opened(path) as file:
        block = file.read(BLOCK_SIZE + 3).removeprefix(b"\xef\xbb\xbf")
        while block:
            yield block
            block = file.read(BLOCK_SIZE)


def text_blocks(path: Path, encoding: str | None, gauge: Gauge | None = None) -> Iterator[str]:
    """The file's text in blocks of whole lines, each ending as LF."""
    not_text = InputError(
        f"Cannot read {label_of(path)} as {encoding or 'UTF-8'} text. "
        f"Name its {option('encoding')}, such as cp1252, utf-16 or gbk."
    )
    longest = -1 if suffix_of(path) == ".json" else LONGEST_ROW  # That is parsed whole anyway.
    with _opened(path) as (stored, file):
        size = path.stat().st_size if str(path) != "-" and path.is_file() else 0
        text = io.TextIOWrapper(file, encoding or "utf-8")
        try:
            while block := text.read(BLOCK_SIZE) + (end := text.readline(longest)):
                if "\0" in block:
                    raise not_text
                if len(end) == longest:
                    raise InputError(
                        f"{label_of(path)} has a line of over {longest:,} characters. "
                        "Put each transaction on a line of its own."
                    )
                if gauge and size:
                    gauge.share = stored.tell() / size
                yield block.removeprefix("\ufeff")
        except UnicodeError as error:
            raise not_text from error
        finally:
            text.detach()  # Or it would close standard input.


def _decompressed(file: Any, path: Path, stack: ExitStack) -> Any:
    match path.suffix.lower():
        case ".gz":
            return gzip.GzipFile(fileobj=file)
        case ".bz2":
            return bz2.BZ2File(file)
        case ".xz":
            return lzma.LZMAFile(file)
        case ".zst":
            return pa.CompressedInputStream(file, "zstd")
        case ".zip":
            try:
                archive = stack.enter_context(zipfile.ZipFile(file))
                return stack.enter_context(_only_member(archive, path))
            except RuntimeError as error:  # It is encrypted, or packed by an unknown method.
                raise zipfile.BadZipFile(error) from error
    return file


def _only_member(archive: zipfile.ZipFile, path: Path) -> IO[bytes]:
    members = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(members) != 1:
        raise InputError(f"{path} holds {len(members)} files. Unpack the one to read.")
    return archive.open(members[0])
