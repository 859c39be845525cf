"""Seeded damage, and what must hold of whatever survives it.

FUZZ_SCALE multiplies the number of inputs. Set NUMBA_BOUNDSCHECK=1 too, so that a kernel which
strays raises an error.
"""

import os
from collections import Counter
from random import Random

import basketry as bk
from tests.reading.naive import baskets

SCALE = float(os.environ.get("FUZZ_SCALE", "1"))

_PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#%'(),-.:;=?@[\\]{|}01\x1f\x80\xff"),
    *map(str.encode, "\ufeff\xa0\u0301\u2028\xb2\u0663牛"),
    *(b"NA", b"Total", b"sep=", b"```", b"1e999"),
    *(str(number).encode() for number in (-1, 2**31, 2**53, 2**63, 10**30, 10**400)),
    b"9" * 5000,
    b"[" * 2000,
    b"\\ud800",
]


def each_seed(check, rounds):
    """Call `check` with one generator after another. A failure names its seed."""
    for seed in range(round(rounds * SCALE)):
        try:
            check(Random(seed))
        except Exception as error:
            error.add_note(f"Seed: {seed}")
            raise


def mutated(random, content):
    """The bytes with a few stretches replaced, dropped, repeated or moved."""
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        start = random.randint(0, len(content))
        stop = start + random.choice([0, 0, 1, 1, 3, 20, len(content)])
        elsewhere = content[random.randint(0, len(content)) :][: random.randint(1, 30)]
        pieces = random.choices(_PIECES, k=3)
        middle = random.choice([b"", content[start:stop][:50] * 3, elsewhere, *pieces])
        content = content[:start] + middle + content[stop:]
    return content


def read_or_refuse(source, **options):
    """Read and mine the source. The pairs must agree with the baskets, unless it is refused."""
    try:
        data = bk.read(source, **options)
    except bk.InputError:
        return None
    rows = baskets(data)
    if sum(len(row) ** 2 for row in rows) < 10_000 and len(data.names):
        expected = Counter()
        for at, row in enumerate(rows):
            weight = 1 if data.weights is None else int(data.weights[at])
            expected.update({(a, b): weight for a in row for b in row if a < b})
        pairs = bk.mine_itemsets(data, min_count=1, min_length=2, max_length=2, threads=1)
        assert {tuple(items): count for items, count, _ in pairs} == expected
    return rows
