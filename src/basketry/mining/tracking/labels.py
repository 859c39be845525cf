"""Names for item codes. One day's data may name a code otherwise than another's, so they vote."""

from collections import Counter
from collections.abc import Mapping

import pyarrow as pa

from basketry.data import Dataset
from basketry.data.catalogue import Catalogue
from basketry.data.vocabulary import Item
from basketry.reading.assembly.labelling import labelled
from basketry.reading.encoding.item_labels import LabelCounts
from basketry.reading.job import Job, Ledger

Votes = Mapping[str, Mapping[str, int]]
"""For each code, the transactions that hold it, by the name that it had in their batch."""


def with_votes_of(data: Dataset, votes: Votes, sign: int) -> Votes:
    """After the data is added, or with a sign of -1 removed."""
    after, codes = dict(votes), data.catalogue.codes
    for name, count in zip(data.names.to_pylist(), data.counts.tolist(), strict=True):
        if (code := str(codes.get(name, name))) == name:
            continue
        plain = name.removesuffix(f" ({code})")  # The reader's mark for a name that is shared.
        name, own = plain if plain in codes else name, Counter(after.get(code, {}))
        if sign < 0 and own and name not in own:  # It came in a larger batch, under another name.
            name = own.most_common(1)[0][0]
        own[name] += sign * count
        after[code] = dict(+own) or {name: 1}
    return after


def names_by(votes: Votes, codes: Dataset) -> pa.Array:
    """Distinct names, chosen as the reader chooses them."""

    class Voted(LabelCounts):
        def counted(self) -> list[tuple[Item, Item, int]]:
            return [(code, *one) for code, own in votes.items() for one in own.items()]

    job = Job(source="the tracker", from_file=False, label=0, ledger=Ledger(labels=Voted()))
    return labelled(codes, Catalogue(), job)[0]
