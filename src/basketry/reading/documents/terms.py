"""A document's terms, in English, Chinese or both."""

import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from basketry.common.extras import require
from basketry.data.rows import take_rows
from basketry.kernels.arrays import Rows
from basketry.reading.encoding.items import Coded, distinct
from basketry.reading.encoding.objects import encode_baskets
from basketry.reading.layouts.basket import split_cells
from basketry.reading.layouts.entries import Entries

_HAN = r"\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_LETTERS = rf"(?:[^\W_{_HAN}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+"  # With combining marks.
# Inner punctuation stays (node.js, don't), as do the endings of C++ and C# and the dot of .NET.
_WORD = re.compile(
    rf"(?<![a-z\d.])\.net(?![a-z])|{_LETTERS}(?:[-._'&]{_LETTERS})*(?:(?:\+\+|#)(?![a-z]))?"
)
_HAN_RUN = re.compile(f"[{_HAN}]+")
_REMEMBERED_WORDS, _LONGEST_WORD = 1 << 17, 20


def normal(text: str) -> str:
    """Lower case, with full-width letters and curly apostrophes made plain."""
    return unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'")


@dataclass(frozen=True)
class Terms:
    stop_words: Collection[str]
    min_length: int
    segment: bool
    """Whether to cut Chinese, which is written without spaces, into words."""

    def in_each(self, documents: pa.Array) -> Entries:
        """No term spans a space, so each distinct stretch between spaces is cut up just once."""
        bounds, stretches = split_cells(documents, " ")
        indices, spellings = distinct(stretches)
        lists = [
            self._of_word(text) if len(text) <= _LONGEST_WORD else self.of(text)
            for text in spellings.to_pylist()
        ]
        offsets, terms = encode_baskets(lists, None)
        found = take_rows(Rows(offsets, terms.codes()), indices.astype(np.int64))
        every = np.arange(len(terms.names), dtype=np.int32)
        return Entries(found.offsets[bounds], Coded(found.items, every, terms.names))

    @cached_property
    def _of_word(self) -> Callable[[str], list[str]]:
        return lru_cache(_REMEMBERED_WORDS)(self.of)

    @cached_property
    def _segmenter(self) -> Any:
        return require("rjieba", "text")

    def of(self, document: str) -> list[str]:
        text = normal(document)
        words = [word.removesuffix("'s") for word in _WORD.findall(text)]
        for run in _HAN_RUN.findall(text):
            words += self._segmenter.cut(run) if self.segment else [run]
        return [w for w in words if len(w) >= self.min_length and w not in self.stop_words]
