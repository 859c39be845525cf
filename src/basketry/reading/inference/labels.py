"""What may start each row of baskets without a separator after it: a bullet, a number, a name."""

import re
from collections.abc import Sequence

from basketry.reading.job import Job
from basketry.reading.shares import mostly, share

_NUMBER_OR_BULLET = re.compile(
    r"^ *(?:[-*•\u2013]|\(?\d+[.)]|[^\W\d_]*[-_ #]?\d+ ?[:=)]"
    r"|[^\W\d_]*[-_ #]?\d+(?= [{\[])) +(?=\S)"
    r"|^ *[^\W\d_]*\d+[:\uff1a](?=[^\W\d_])",
    re.MULTILINE,
)
_NAME = re.compile(
    r'^[^\t;,|:"#\[{\n]{1,40}?(?:: +|\uff1a| *(?:[-=]>|→) *| [-\u2013=] )(?=\S)', re.MULTILINE
)
_BARE_NUMBER = re.compile(r"^ *[^\W\d_]*\d+(?: +(?=\S)|[.)\u3001](?=[^\W\d_]))", re.MULTILINE)
_BETWEEN_ITEMS = re.compile(r"\s*[\t;,|\uff0c\u3001]\s*")


def label_of(lines: Sequence[str], job: Job) -> re.Pattern[str] | None:
    """Items may start as labels do, so the less plain a label is, the more must speak for it."""
    for label in (_NUMBER_OR_BULLET, _NAME, _BARE_NUMBER):
        if len(lines) < 3 or not mostly(map(label.match, lines[-20:])):
            continue
        own = set(lines)
        labels = [found[0].strip() for found in map(label.match, own) if found]
        if len(labels) < 0.8 * len(own):
            continue
        are_unique = len(set(labels)) >= 0.9 * len(labels)
        are_bullets = not any(map(str.isalnum, "".join(labels)))
        if label is _NUMBER_OR_BULLET and (are_unique or are_bullets):
            return label
        given = filter(str.strip, [job.separator or "", job.split or ""])
        if any(mark in labels[0] for mark in given):
            continue
        rows = [_BETWEEN_ITEMS.split(label.sub("", line).strip()) for line in own]
        further = {cell for row in rows for cell in row[1:]}
        if not further or share(map(label.match, further)) > 0.05:
            continue
        frees_items = share(row[0] in further for row in rows) >= 0.5
        are_lists = len(set(map(len, rows))) > 2
        if frees_items or (label is _NAME and are_unique and are_lists):
            return label
    return None
