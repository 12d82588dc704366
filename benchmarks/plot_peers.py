"""Draw docs/peers.png from the table of peers in docs/speed.md."""

import re
from pathlib import Path

from splicecombo.plots.figures import COLOURS, saved_figure

DOCS = Path(__file__).parents[1] / "docs"

if __name__ == "__main__":
    row = r"^\| ([^|]+) \| ([\d.]+) \| (\.\d+) / (\.\d+) \|$"
    tools = re.findall(row, (DOCS / "speed.md").read_text(), re.MULTILINE)
    with saved_figure(DOCS / "peers.png", 6.5, 4) as figure:
        axes = figure.subplots()
        for name, speed, donor, acceptor in tools:
            point = float(speed), (float(donor) + float(acceptor)) / 2
            axes.plot(*point, "o", color=COLOURS[name == "SpliceCombo"], markersize=8)
            axes.annotate(name, point, (0, 7), textcoords="offset points", ha="center")
        axes.set(xscale="log", xlim=(0.008, 150), ylim=(0, 1))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set_xlabel("Speed (Mb of human genome a CPU-second)")
        axes.set_ylabel("Average precision (mean of donor and acceptor)")
