"""JSON Lines, or one JSON document: a basket is an array, and a table's row is an object."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from basketry.common.errors import InputError
from basketry.reading.job import Job


def json_rows(texts: Iterable[str], job: Job) -> Iterator[list[Any]]:
    """The values of the lines, a block at a time."""
    before = 0
    for text in texts:
        lines = text.removesuffix("\n").split("\n")
        yield [_parse(line, job, before + at) for at, line in enumerate(lines) if line.strip()]
        before += len(lines)


def json_document(text: str, job: Job) -> Any:
    """The file's value, or the list of its lines' values if it turns out to be JSON Lines."""
    first, _, rest = text.strip().partition("\n")
    if first.rstrip().endswith(("]", "}")) and rest.lstrip().startswith(("[", "{")):
        return next(json_rows([text], job))
    return _parse(text, job, 0)


def _parse(text: str, job: Job, lines_before: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = lines_before + error.lineno
        raise InputError(f"Line {line} of {job.source} is not JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise InputError(f"{job.source} holds a number too long, or lists too deep.") from None
