"""Judging by the majority, so that a few odd rows do not decide how a file is read."""

from collections.abc import Iterable


def share(truths: Iterable[object]) -> float:
    found = list(map(bool, truths))
    return sum(found) / len(found) if found else 0.0


def mostly(truths: Iterable[object]) -> bool:
    return share(truths) >= 0.9
