"""Returns, set against the sales before them."""

from basketry.kernels.arrays import Floats, RowIds
from basketry.kernels.jit.compiling import kernel


@kernel
def cancel_latest(groups: RowIds, units: Floats, open_sales: RowIds) -> None:
    """Let each return, whose units are negative, take from the latest sales of its group.

    Lines are in order of group and then of time. `units` ends as what is left of each.
    """
    depth = 0
    for line in range(len(units)):
        if line and groups[line] != groups[line - 1]:
            depth = 0
        if units[line] > 0:
            open_sales[depth] = line
            depth += 1
        while units[line] < 0 and depth:
            sale = open_sales[depth - 1]
            taken = min(units[sale], -units[line])
            units[sale] -= taken
            units[line] += taken
            if units[sale] == 0:
                depth -= 1
