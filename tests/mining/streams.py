"""The miners' results in batches, as the command takes them."""

from basketry.mining.itemsets.miner import itemset_run
from basketry.mining.rules.miner import rule_run
from basketry.options.mining import ItemsetOptions, RuleOptions


def stream_itemsets(data, **options):
    return itemset_run(data, ItemsetOptions(**options)).batches()


def stream_rules(data, **options):
    return rule_run(data, RuleOptions(**options)).batches()
