"""Hashing texts, so that equal keys go the same way wherever they occur."""

from basketry.kernels.arrays import Bytes, Counts, Offsets
from basketry.kernels.compiling import kernel
from basketry.kernels.set_index import hash_item


@kernel
def hash_texts(offsets: Offsets, letters: Bytes, hashes: Counts) -> None:
    """Mix text t, which is letters[offsets[t]:offsets[t + 1]], into hashes[t]."""
    for text in range(len(hashes)):
        mixed = hashes[text]
        for letter in letters[offsets[text] : offsets[text + 1]]:
            mixed = mixed * 257 + letter
        hashes[text] = hash_item(mixed)
