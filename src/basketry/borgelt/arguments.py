"""The classic command line: options cluster, values attach, and both may stand anywhere."""

import os
import re
from dataclasses import dataclass, field
from fractions import Fraction

from basketry.common.errors import InputError

TARGETS = {"r": "rules", "s": "frequent", "c": "closed", "m": "maximal", "h": "hyperedges"}
MEASURES = {
    "d": "confidence_difference",
    "q": "confidence_quotient",
    "a": "lift_difference",
    "i": "information_gain",
    "c": "chi2_normalized",
}
_FLAGS = {
    "o": "original_support",
    "x": "both_supports",
    "a": "absolute",
    "p": "precise",
    "v": "print_measure",
    "y": "print_lift",
    "g": "quoted",
    "l": "on_disk",
    "z": "frugal",
    "!": "list_measures",
}
_INTEGERS = {"m": "min_length", "n": "max_length", "q": "order"}
_NUMBERS = {"s": "support", "S": "max_support", "c": "confidence", "d": "least_value"}
_STRINGS = {
    "b": "blanks",
    "f": "field_separators",
    "r": "record_separators",
    "i": "comments",
    "C": "comments",
    "k": "item_separator",
}
_INTEGER = re.compile(r"[-+]?[0-9]+")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?([0-9]+))?")
_MAX_DIGITS = 100
_ESCAPE = re.compile(rb"\\(x[0-9a-fA-F]{2}|[tnr\\])")
_ESCAPED = {b"t": b"\t", b"n": b"\n", b"r": b"\r", b"\\": b"\\"}


@dataclass
class Settings:
    """Supports, confidences and least values are in percent. A negative support is a count."""

    files: list[str] = field(default_factory=list)
    given: set[str] = field(default_factory=set)
    """The options that were typed."""
    target: str = "rules"
    min_length: int = 1
    max_length: int = 5
    support: Fraction = Fraction(10)
    max_support: Fraction = Fraction(100)
    confidence: Fraction = Fraction(80)
    measure: str | None = None
    least_value: Fraction = Fraction(10)
    order: int = 1
    original_support: bool = False
    both_supports: bool = False
    absolute: bool = False
    precise: bool = False
    print_measure: bool = False
    print_lift: bool = False
    quoted: bool = False
    on_disk: bool = False
    frugal: bool = False
    list_measures: bool = False
    blanks: bytes = b" \t\r"
    field_separators: bytes = b" \t"
    record_separators: bytes = b"\n"
    comments: bytes = b""
    item_separator: bytes = b" "

    def without_effect(self) -> list[str]:
        """The options typed that do not apply to this target or measure."""
        idle = set()
        if self.target != "rules":
            idle |= set("oedvy") | ({"x"} if self.target == "hyperedges" else {"c"})
        if self.measure is None:
            idle |= set("dv")
        return sorted(f"-{letter}" for letter in idle & self.given)


def parse(arguments: list[str]) -> Settings:
    settings, waiting = Settings(), arguments[::-1]
    while waiting:
        argument = waiting.pop()
        if argument in ("--help", "--version"):
            settings.given.add(argument)
        elif argument == "--":
            settings.files += reversed(waiting)
            break
        elif argument.startswith("--"):
            raise _unknown(argument)
        elif argument.startswith("-") and argument != "-":
            cluster = argument[1:]
            while cluster:
                cluster = _take_option(cluster[0], cluster[1:], waiting, settings)
        else:
            settings.files.append(argument or "-")
    if arguments and not settings.given & {"!", "--help", "--version"}:
        _check(settings)
    return settings


def _take_option(letter: str, rest: str, waiting: list[str], settings: Settings) -> str:
    """Set one option, and return what is left of its cluster."""
    settings.given.add(letter)
    if letter in _FLAGS:
        setattr(settings, _FLAGS[letter], True)
        return rest
    if letter in _STRINGS:
        if not rest and not waiting:
            raise InputError(f"-{letter} needs characters after it.")
        setattr(settings, _STRINGS[letter], _unescape(rest or waiting.pop()))
        return ""
    if letter in _INTEGERS or letter in _NUMBERS:
        return _take_number(letter, rest, settings)
    if letter == "t":
        if rest[:1] not in TARGETS:
            raise InputError(f"-t{rest[:1]} is no target. Choose -tr, -ts, -tc, -tm or -th.")
        settings.target = TARGETS[rest[0]]
    elif letter == "e":
        choices = {"0": None, **MEASURES, **dict(zip("12345", MEASURES.values(), strict=True))}
        if rest[:1] not in choices:
            raise InputError(f"-e{rest[:1]} is no measure. -! lists them.")
        settings.measure = choices[rest[0]]
    else:
        raise _unknown(f"-{letter}")
    return rest[1:]


def _take_number(letter: str, rest: str, settings: Settings) -> str:
    match = (_INTEGER if letter in _INTEGERS else _NUMBER).match(rest)
    if match is None:
        raise InputError(f"-{letter} needs a number attached to it, as in -{letter}1.")
    if len(match[0]) > _MAX_DIGITS or (letter in _NUMBERS and int(match[3] or 0) > _MAX_DIGITS):
        raise InputError(f"-{letter}{match[0]:.20} is out of range.")
    if letter in _INTEGERS:
        setattr(settings, _INTEGERS[letter], int(match[0]))
    else:
        setattr(settings, _NUMBERS[letter], Fraction(match[0]))
    return rest[match.end() :]


def _unescape(text: str) -> bytes:
    def meaning(match: re.Match[bytes]) -> bytes:
        return _ESCAPED.get(match[1]) or bytes([int(match[1][1:], 16)])

    return _ESCAPE.sub(meaning, os.fsencode(text))


def _unknown(option: str) -> InputError:
    return InputError(f"Unknown option {option}. Run apriori alone for a list of options.")


def _check(settings: Settings) -> None:
    s = settings
    faults = {
        f"Expected infile, outfile and perhaps appfile, but got {len(s.files)} file names.": (
            not 2 <= len(s.files) <= 3
        ),
        "infile and appfile cannot both be standard input.": s.files[::2] == ["-", "-"],
        f"-m{s.min_length} is out of range: a result has at least one item.": s.min_length < 1,
        f"-n{s.max_length} is out of range: it is below -m{s.min_length}.": (
            s.max_length < s.min_length
        ),
        f"-s{float(s.support):g} is out of range: a support is at most 100%. "
        f"For a number of transactions, write -s-{float(s.support):g}.": s.support > 100,
        f"-S{float(s.max_support):g} is out of range: a support is at most 100%.": (
            s.max_support > 100
        ),
        f"-c{float(s.confidence):g} is out of range: a confidence is 0 to 100%.": (
            not 0 <= s.confidence <= 100
        ),
        f"-d{float(s.least_value):g} is out of range: no measure is negative.": s.least_value < 0,
        f"-q{s.order} is out of range: the order is 1, -1 or 0.": abs(s.order) > 1,
        "-r needs at least one record separator.": not s.record_separators,
    }
    for message, applies in faults.items():
        if applies:
            raise InputError(message)
