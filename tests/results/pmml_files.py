"""PMML as other programs write it."""

import re
from xml.sax.saxutils import quoteattr

AWKWARD = ['a "b"', "it's", "<x>", "R&D", "&amp;", "a\nb", "a\r\nb", "a\tb", "a  b", "牛奶", "😀"]
AWKWARD += ["]]>", "k=v", "007", "{x}", "a\x85b", "a\u2028b"]
LINES = '<MiningField name="basket" usageType="group"/><MiningField name="item"/>'

# Of 10 baskets, 5 hold tea, 4 jam, and 3 both.
TEA = """\
<Item id="t" value="tea"/><Item id="j" value="jam"/>
<Itemset id="T" support="0.5"><ItemRef itemRef="t"/></Itemset>
<Itemset id="J" support="0.4"><ItemRef itemRef="j"/></Itemset>
<AssociationRule antecedent="T" consequent="J" support="0.3" confidence="0.6" lift="1.5"/>
"""


def model(body=TEA, total=10, fields=LINES):
    return f"""\
<PMML xmlns="http://www.dmg.org/PMML-4_1" version="4.1"><Header/>
<DataDictionary><DataField name="item" optype="categorical" dataType="string"/></DataDictionary>
<AssociationModel functionName="associationRules" numberOfTransactions="{total}">
<MiningSchema>{fields}</MiningSchema>
{body}</AssociationModel>
</PMML>
"""


def exported(rules, spell="{:.15g}".format, measures=("lift",), set_supports=False):
    """By default as arules does: 15 digits, and no support on the sets."""
    total, counts, lines = rules.origin.transactions, {}, []
    rows = list(rules)
    for rule in rows:
        counts[tuple(rule.antecedent)] = rule.antecedent_count
        counts[tuple(rule.consequent)] = rule.consequent_count
    items = {item: at for at, item in enumerate(sorted({i for s in counts for i in s})[::-1])}
    ids = {one: at for at, one in enumerate(counts)}
    lines += [f'<Item id="{at}" value={quoteattr(item)}/>' for item, at in items.items()]
    for one, count in counts.items():
        support = f' support="{spell(count / total)}"' * set_supports
        members = "".join(f'<ItemRef itemRef="{items[item]}"/>' for item in one[::-1])
        lines.append(f'<Itemset id="{ids[one]}"{support}>{members}</Itemset>')
    columns = {
        name: rules[name.replace("affinity", "jaccard")]
        for name in ("support", "confidence", *measures)
    }
    for at, rule in enumerate(rows):
        figures = " ".join(f'{name}="{spell(values[at])}"' for name, values in columns.items())
        left, right = ids[tuple(rule.antecedent)], ids[tuple(rule.consequent)]
        lines.append(f'<AssociationRule {figures} antecedent="{left}" consequent="{right}"/>')
    return model("\n".join(lines), total)


def without_description(text):
    return re.sub("<Extension extender.*\n", "", text)
