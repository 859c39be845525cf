"""The options of `recommender`."""

from dataclasses import dataclass

from basketry.options.mining import Items, ResourceOptions, declared_items


@dataclass(frozen=True, kw_only=True)
class RecommenderOptions(ResourceOptions):
    exclude: Items | None = declared_items("Items to ignore: neither offered nor given as reasons.")
