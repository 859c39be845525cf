"""Rules or itemsets as dots and lines, for the figure and the report to draw."""

from basketry.plot.network.choosing import LABEL_SIZE
from basketry.plot.network.drawing import Network, network_of

__all__ = ["LABEL_SIZE", "Network", "network_of"]
