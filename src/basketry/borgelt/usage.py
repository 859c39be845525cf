"""What the command prints about itself."""

import basketry
from basketry.borgelt.arguments import MEASURES, Settings

USAGE = r"""usage: apriori [options] infile outfile [appfile]

Find association rules, frequent itemsets or hyperedges. A file named - is standard input or output.

-t#  target: r rules (default), s sets, c closed sets, m maximal sets, h hyperedges
-m#  fewest items in a result (default 1)
-n#  most items in a result (default 5)
-s#  least support in percent, or as a count if negative (default 10)
-S#  greatest support, likewise (default 100)
-c#  least confidence in percent (default 80)
-o   a rule's support covers body and head, not the body alone
-e#  additional measure for rules (default none)
-d#  its least value in percent (default 10)
-!   list those measures

-x   print both supports of a rule; for a set, also the share of transactions equal to it
-a   print counts beside supports
-y   print lift in percent
-v   print the additional measure
-p   print six decimals instead of one
-g   quote names so that they can be scanned back
-q#  order of items by frequency: 1 ascending (default), -1 descending, 0 as first seen
-k#  separator between printed items (default " ")

-b#  blank characters (default " \t\r")
-f#  field separators (default " \t")
-r#  record separators (default "\n")
-i#  skip records that start with one of these characters (also -C#)
-l   leave the transactions on disk, and read them once per level
-z   use less memory, at some cost in speed"""


def text_asked_for(settings: Settings) -> str | None:
    if "--version" in settings.given:
        return f"apriori (Basketry) {basketry.__version__}"
    if settings.list_measures:
        from basketry.measures import lookup

        return "\n".join(
            f"-e{letter} or -e{number}  {name:22} {lookup(name).meaning}"
            for number, (letter, name) in enumerate(MEASURES.items(), 1)
        )
    return USAGE if "--help" in settings.given or not settings.files else None
