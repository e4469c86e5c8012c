"""Usage: plot.py FILE.svg

Draws latency and bandwidth against size. Its input is JSON: for each library, pairs of bytes and microseconds.
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure


def draw(curves: dict[str, dict[int, float]], path: Path) -> None:
    """Each curve gives one library's microseconds by bytes."""
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    latency, bandwidth = figure.subplots(1, 2)
    for name, curve in curves.items():
        style = "k--" if name == "floor" else "o-"
        latency.loglog(list(curve), list(curve.values()), style, label=name, markersize=3)
        bandwidth.semilogx(list(curve), [size / time / 1e3 for size, time in curve.items()], style, markersize=3)
    latency.set(title="Latency, one way", xlabel="bytes", ylabel="microseconds")
    bandwidth.set(title="Bandwidth", xlabel="bytes", ylabel="GB/s")
    for axes in (latency, bandwidth):
        axes.grid(alpha=0.3)
    latency.legend()
    figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    rows = json.load(sys.stdin)
    draw({name: dict(points) for name, points in rows.items()}, Path(sys.argv[1]))
