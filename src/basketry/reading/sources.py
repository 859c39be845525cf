"""Which files a source stands for: itself, or those of a folder, a pattern or a list."""

import glob
import os
import re
from collections.abc import Iterator, Mapping, Set
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from basketry.common.errors import InputError
from basketry.reading.text.files import label_of

# What Spark, Hadoop, Office and desktops leave beside the data.
_NO_DATA = re.compile(r"[._].*|~\$.*|thumbs\.db|desktop\.ini|readme(?:\..*)?", re.IGNORECASE)
FILE_COLUMN = "file"
"""Among several files, `transaction` or `keep` may name this column, which tells them apart."""
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_LOGS = {
    "_delta_log": ("a Delta", "deltalake.DeltaTable(path).to_pyarrow_table()"),
    ".hoodie": ("a Hudi", "Spark"),
    "metadata/*.metadata.json": ("an Iceberg", "pyiceberg or Spark"),
}


class File(NamedTuple):
    path: Path
    partition: Mapping[str, str | None]
    """The columns that its folders name, as in `store=north/`."""

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0

    @property
    def is_empty(self) -> bool:
        """A pipe has no size either, but may hold something."""
        return self.path.is_file() and not self.size


class Files(tuple[File, ...]):
    """The files of one source, in the order in which they are read."""


def locate(source: Any, may_be_data: bool = False) -> tuple[Any, str]:
    """The source, as `Files` if it names any, and what messages call it.

    With `may_be_data`, the strings of a list could be baskets to split, or documents.
    """
    if isinstance(source, Set) and all(isinstance(one, PathLike) for one in source):
        source = sorted(source)
    if isinstance(source := listed(source), str | PathLike):
        source = [source]
    elif not (isinstance(source, list | tuple) and _are_paths(source, may_be_data)):
        return source, "the data"
    paths = [Path(one).expanduser() for one in source]
    found = [file for path in paths for file in _data_at(path)]
    depth = _shared_depth(paths)
    files = Files(File(file, _partition_of(file, depth)) for file in found)
    return files, label_of(paths[0]) if len(paths) == 1 else f"the {len(files):,} files"


def files_at(path: Path) -> list[Path]:
    """A file itself, or those that a folder holds or a pattern matches, in order of their names."""
    if path.is_dir():
        found = path.rglob("*")
        return sorted(one for one in found if one.is_file() and _is_data(one.relative_to(path)))
    if path.exists() or not _is_pattern(path):
        return [path]
    base = Path(*_fixed_parts(path))
    matches = map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    # A pattern that spells out the start of a name, such as _x*.csv, means what it says.
    is_loose = path.name.startswith("*")
    kept = (one for one in matches if not is_loose or _is_data(one.relative_to(base)))
    return sorted({file for match in kept for file in files_at(match)})


def listed(source: Any) -> Any:
    """An iterator as a list, so that it can be looked at first. Streams and open files stay."""
    is_stream = any(hasattr(type(source), name) for name in ("read", "__arrow_c_stream__"))
    return list(source) if isinstance(source, Iterator) and not is_stream else source


def _are_paths(things: list[Any] | tuple[Any, ...], may_be_data: bool) -> bool:
    if not things or not isinstance(things[0], str | PathLike):
        return False
    if not all(isinstance(one, str | PathLike) for one in things):
        return False
    if any(isinstance(one, PathLike) for one in things):
        return True
    if may_be_data:  # A word is no path just because a file or a folder has that name.
        return all(re.search(r"\w[./\\]", text) and _names_files(text) for text in things)
    return any(map(_names_files, things[:10]))


def _names_files(text: str) -> bool:
    name = os.path.expanduser(text)  # noqa: PTH111
    # Unlike pathlib, these take any text.
    is_there = bool(name.strip(".")) and os.path.exists(name)  # noqa: PTH110
    return is_there or ("*" in name and "." in name and bool(glob.glob(name)))  # noqa: PTH207


def _is_pattern(path: Path | str) -> bool:
    return glob.escape(str(path)) != str(path)


def _fixed_parts(pattern: Path) -> tuple[str, ...]:
    return pattern.parts[: list(map(_is_pattern, pattern.parts)).index(True)]


def _is_data(below: Path) -> bool:
    """A partition's folder may start with an underscore too."""
    return not any(_NO_DATA.fullmatch(part) and "=" not in part for part in below.parts)


def _data_at(path: Path) -> list[Path]:
    if not (found := files_at(path)):
        raise InputError(f"There are no files at {path}.")
    for folder in {one.resolve().parent for one in found if one.suffix == ".parquet"}:
        _refuse_logged(folder)
    return found


def _shared_depth(paths: list[Path]) -> int:
    """How deep the folder lies that holds them all."""

    def folder_of(path: Path) -> Path:
        if path.is_dir():
            return path
        return Path(*_fixed_parts(path)) if _is_pattern(path) and not path.exists() else path.parent

    folders = {folder_of(path).absolute().parts for path in paths}
    return len(os.path.commonprefix(list(folders)))  # noqa: RUF071


def _partition_of(file: Path, depth: int) -> dict[str, str | None]:
    """As in Spark, only the folders below the one that was given count."""
    folders = file.absolute().parent.parts[depth:]
    pairs = (folder.split("=", 1) for folder in folders if "=" in folder[1:])
    return {
        unquote(name): None if text == _NULL_PARTITION else unquote(text) for name, text in pairs
    }


def _refuse_logged(folder: Path) -> None:
    """These tables keep the files of deleted and updated rows, and only their log tells which."""
    # Data lies in the table's folder, or below it in partitions and in `data` or short prefixes.
    for table in (folder, *folder.parents):
        for marker, (kind, reader) in _LOGS.items():
            if next(table.glob(marker), None):
                raise InputError(
                    f"{table} is {kind} table, whose files still hold rows that were deleted or "
                    f"changed. Load it with {reader}, and pass that, or export it."
                )
        if not ("=" in table.name or table.name == "data" or len(table.name) == 2):
            return
