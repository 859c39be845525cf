"""The races' ratios as a chart."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def draw(ratios: dict[str, list[float]], path: Path) -> None:
    """For each workload, its ratio on all threads and on one."""
    names = sorted(ratios, key=lambda name: ratios[name][0])
    on_all, on_one = zip(*(ratios[name] for name in names), strict=True)
    figure = Figure(figsize=(8, 1 + 0.27 * len(names)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(names, on_all, height=0.7, color="#0072b2", label="all threads")
    axes.barh(names, on_one, height=0.25, color="#9ad0f0", label="one thread")
    axes.bar_label(bars, fmt="%.1f", padding=3, fontsize=9)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xlabel="times as fast as the fastest peer", ylim=(-0.7, len(names) - 0.3))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    path.parent.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
