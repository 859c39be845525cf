"""Names in place of item codes, once returns have been matched by their codes."""

from collections import Counter, defaultdict
from dataclasses import replace

import pyarrow as pa

from basketry.common.errors import counted
from basketry.common.notes import Note, Quote
from basketry.data import Dataset
from basketry.data.arrow import from_items
from basketry.data.catalogue import Catalogue
from basketry.data.vocabulary import Item
from basketry.reading.job import Job


def labelled(data: Dataset, catalogue: Catalogue, job: Job) -> tuple[pa.Array, Catalogue]:
    """A distinct name for each of the data's items, and the catalogue with their codes."""
    if job.label is None:
        return data.names, catalogue
    commonest = _commonest(job)
    names: dict[Item, str] = {}
    taken: set[str] = set()
    wanted = {code: commonest.get(str(code), str(code)) for code in data.item_counts()}
    plain = set(wanted.values())
    for code, name in wanted.items():  # The best seller comes first, and keeps the plain name.
        while name in taken or (name != wanted[code] and name in plain):
            name = f"{name} ({code!s})"
        names[code] = name
        taken.add(name)
    if apart := [name for code, name in names.items() if name != wanted[code]]:
        fact = "Added the code to $number whose name a better seller has ($items)."
        job.notes.add(Note(fact, number=counted(len(apart), "item"), items=Quote(apart)))
    if nameless := [code for code in names if str(code) not in commonest]:
        fact = "Kept the code of $number with no name ($items)."
        job.notes.add(Note(fact, number=counted(len(nameless), "item"), items=Quote(nameless)))
    return (
        from_items([names[code] for code in data.names.to_pylist()], pa.string()),
        replace(catalogue, codes={name: code for code, name in names.items()}),
    )


def _commonest(job: Job) -> dict[str, str]:
    """By the code as text. Ties go by the alphabet, so that the order of lines does not matter."""
    lines: dict[str, Counter[str]] = defaultdict(Counter)
    for code, name, number in job.ledger.labels.counted():
        code, name = (str(one).casefold() if job.fold_case else str(one) for one in (code, name))
        lines[code][name] += number
    return {code: max(sorted(names), key=names.__getitem__) for code, names in lines.items()}
