"""Notes in a saved file's metadata."""

import re
from ast import literal_eval
from typing import Any

from basketry.common.notes import Call, Note, Quote

_LITERAL = r"""(?<!\w)b?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_QUOTATION = re.compile(rf"{_LITERAL}(?:, {_LITERAL})*(?:, \.\.\.)?")
_FIRST_SENTENCE = re.compile(rf"(?>{_LITERAL}|.)*?(?:(?<!\.)\.(?= [\w-])|$)", re.DOTALL)


def as_json(term: Quote | Call | str) -> Any:
    match term:
        case Note():
            terms = {name: as_json(one) for name, one in term.terms.items()}
            return {"fact": term.fact, "advice": term.advice, "terms": terms}
        case Quote(things, most):
            return {"quote": things[: most + 1], "most": most}
        case Call():
            return {"call": term}
    return term


def from_json(value: Any) -> Any:
    match value:
        case {"fact": str(fact), "advice": str(advice), "terms": dict(terms)}:
            return Note(fact, advice, **{name: from_json(one) for name, one in terms.items()})
        case {"quote": list(things), "most": int(most)}:
            return Quote(things, most)
        case {"call": dict(options)}:
            return Call(options)
    return str(value)


def from_sentences(text: str) -> Note:
    """Version 1 may have only words. Its facts are first sentences, and it quoted by `repr`."""
    quotes: dict[str, Quote] = {}

    def as_term(found: re.Match[str]) -> str:
        try:
            things = list(map(literal_eval, re.findall(_LITERAL, found[0].replace("$$", "$"))))
        except (SyntaxError, ValueError):  # It was cut short within an escape.
            things = [found[0]]
        name = f"quote{len(quotes)}"
        quotes[name] = Quote([*things, *things[:1] * found[0].endswith("...")], len(things))
        return f"${{{name}}}"

    first = _FIRST_SENTENCE.match(text)
    parts = (text[: first.end()], text[first.end() :].strip()) if first else (text, "")
    fact, advice = (_QUOTATION.sub(as_term, part.replace("$", "$$")) for part in parts)
    return Note(fact, advice, **quotes)
