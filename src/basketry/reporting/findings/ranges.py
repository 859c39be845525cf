"""Which items are variants of one product, and rows that do not repeat a range."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, groupby, islice

import numpy as np

from basketry.data.rows import flagged_in
from basketry.plot.parts.ranking import Ranking, name_of

Ranges = Mapping[int, str]
"""The range of each item code that has one."""

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{2,}")
_FILLER = re.compile("and|de|for|in|la|of|on|pack|set|the|to|und|with", re.IGNORECASE)
_ROWS_COMPARED, _ROWS_TRIED = 3000, 400


def ranges_of(ranking: Ranking) -> Ranges:
    """By the finest category or, with none, by the words that linked items' names share."""
    origin = ranking.rows.origin
    if origin.source is not None and origin.source.catalogue.levels:
        finest = next(iter(origin.source.catalogue.levels.values()))
        found = {code: finest.get(item) for code, item in ranking.vocabulary.items()}
        return {code: name_of(name) for code, name in found.items() if name is not None}
    return {} if origin.item_columns else _by_name(ranking)


def _by_name(ranking: Ranking) -> Ranges:
    """The strongest links found ranges first, each under the words that most links share."""
    words = {code: frozenset(map(_key, _words_in(name))) for code, name in ranking.names.items()}
    links = dict.fromkeys(
        two for row in ranking.items[:_ROWS_COMPARED] for two in combinations(row, 2)
    )
    alike = {
        (one, other): shared
        for one, other in links
        if _size(shared := words[one] & words[other])
        >= max(2, min(_size(words[one]), _size(words[other])) / 2)
    }
    uses, ranges = Counter(alike.values()), dict[int, str]()
    for (one, other), shared in alike.items():
        if one not in ranges and other not in ranges:
            core = max((part for part in uses if part <= shared), key=uses.__getitem__)
            kin = (code for code, own in words.items() if core <= own)
            ranges = dict.fromkeys(kin, _spelt(core, ranking.names[one])) | ranges
    return ranges


def _words_in(name: str) -> list[re.Match[str]]:
    return [word for word in _WORD.finditer(name) if not _FILLER.fullmatch(word[0])]


def _key(word: re.Match[str]) -> str:
    return word[0].casefold()


def _size(words: frozenset[str]) -> float:
    """A Chinese or Japanese character is half a word."""
    return sum(1 if word[1:] else 0.5 for word in words)


def _spelt(core: frozenset[str], name: str) -> str:
    """The stretches of the name that hold just these words."""
    runs = (
        list(run) for is_core, run in groupby(_words_in(name), lambda w: _key(w) in core) if is_core
    )
    return " ".join(name[run[0].start() : run[-1].end()] for run in runs)


def subjects_of(items: list[int], ranges: Ranges) -> frozenset[int | str]:
    return frozenset(ranges.get(item, item) for item in items)


def without_fees(ranking: Ranking) -> Ranking:
    rows, origin = ranking.rows, ranking.rows.origin
    is_fee = np.logical_or(*origin.suspects())
    return replace(
        ranking, rows=rows.where(np.equal(sum(flagged_in(s, is_fee) for s in rows.sides), 0))
    )


def about_different_things(
    ranking: Ranking, ranges: Ranges, in_order: bool = False, most: int = 2
) -> Iterator[int]:
    """Rows of which no two are about the same ranges and items, and no range is in over `most`.

    Unless they are wanted `in_order`, short rows gain on long ones.
    """
    seen, uses = set[frozenset[int | str]](), Counter[int | str]()
    rows = iter(range(len(ranking.rows))) if in_order else islice(ranking.varied(6), _ROWS_TRIED)
    for row in rows:
        subjects = subjects_of(ranking.items[row], ranges)
        is_repeat = any(subjects == one or len(subjects & one) > 1 for one in seen)
        if not is_repeat and all(uses[one] < most for one in subjects if isinstance(one, str)):
            seen.add(subjects)
            uses.update(subjects)
            yield row
