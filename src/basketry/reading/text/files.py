"""A file's bytes, whether it is plain, compressed, in another encoding or standard input."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import webencodings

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


def suffix_of(path: Path) -> str:
    """The ending that tells the format: `.csv` for `orders.CSV.gz`, or for a zip file of a CSV."""
    if path.suffix.lower() == ".zip":
        with suppress(*_UNREADABLE), zipfile.ZipFile(path) as archive:  # Opening it will say why.
            return Path(_only_member(archive, path)).suffix.lower() or path.with_suffix("").suffix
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
    is_bounded = suffix_of(path) != ".json"  # That is parsed whole anyway.
    unended: list[str] = []
    length = 0
    for text in _decoded(path, encoding, gauge):
        lines, end, rest = text.rpartition("\n")
        if end:
            yield "".join([*unended, lines, end]).removeprefix("\ufeff")
            unended, length = [], 0
        unended.append(rest)
        if (length := length + len(rest)) > LONGEST_ROW and is_bounded:
            raise InputError(
                f"{label_of(path)} has a line of over {LONGEST_ROW:,} characters. "
                "Put each transaction on a line of its own."
            )


def _decoded(path: Path, encoding: str | None, gauge: Gauge | None) -> Iterator[str]:
    """A byte order mark overrides the encoding. The text ends with a line break."""
    not_text = InputError(
        f"Cannot read {label_of(path)} as {encoding or 'UTF-8'} text. "
        f"Name its {option('encoding')}, such as cp1252, utf-16-le or gbk."
    )
    codec = codecs.lookup(encoding or "utf-8")
    by_mark = webencodings.IncrementalDecoder(webencodings.Encoding(codec.name, codec), "strict")
    decoder = io.IncrementalNewlineDecoder(by_mark, translate=True)
    with _opened(path) as (stored, file):
        size = path.stat().st_size if str(path) != "-" and path.is_file() else 0
        read = partial(file.read, 2 * BLOCK_SIZE)  # Each block's names are cleaned anew.
        block = read()
        while block:
            if gauge and size:
                gauge.share = stored.tell() / size
            following = read()
            try:
                text = decoder.decode(block, final=not following)
            except UnicodeError as error:
                raise not_text from error
            if "\0" in text:
                raise not_text
            yield text if following or text.endswith("\n") else f"{text}\n"
            block = following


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
                return stack.enter_context(archive.open(_only_member(archive, path)))
            except RuntimeError as error:  # It is encrypted, or packed by an unknown method.
                raise zipfile.BadZipFile(error) from error
    return file


def _only_member(archive: zipfile.ZipFile, path: Path) -> str:
    members = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if len(members) != 1:
        raise InputError(f"{path} holds {len(members)} files. Unpack the one to read.")
    return members[0]
