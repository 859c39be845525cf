"""A document's terms, in English, Chinese or both."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from basketry.common.extras import require

_HAN = r"\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_LETTERS = rf"(?:[^\W_{_HAN}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+"  # With combining marks.
# Inner punctuation stays (node.js, don't), as do the endings of C++ and C# and the dot of .NET.
_WORD = re.compile(
    rf"(?<![a-z\d.])\.net(?![a-z])|{_LETTERS}(?:[-._'&]{_LETTERS})*(?:(?:\+\+|#)(?![a-z]))?"
)
_HAN_RUN = re.compile(f"[{_HAN}]+")


def normal(text: str) -> str:
    """Lower case, with full-width letters and curly apostrophes made plain."""
    return unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'")


@dataclass(frozen=True)
class Terms:
    stop_words: Collection[str]
    min_length: int
    segment: bool
    """Whether to cut Chinese, which is written without spaces, into words."""

    def of(self, document: str) -> list[str]:
        text = normal(document)
        words = [word.removesuffix("'s") for word in _WORD.findall(text)]
        for run in _HAN_RUN.findall(text):
            words += require("rjieba", "text").cut(run) if self.segment else [run]
        return [w for w in words if len(w) >= self.min_length and w not in self.stop_words]
