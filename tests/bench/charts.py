#!/usr/bin/python3
"""Draw the CSV of `benchmark paper` as the charts of docs/performance.md: charts.py RESULTS.csv FOLDER."""

from __future__ import annotations

import csv
import sys
from pathlib import Path

import matplotlib

matplotlib.use("Agg")
from matplotlib import pyplot, ticker  # noqa: E402

Row = dict[str, str]

# The markers tell the lines apart without their colours.
STYLES = {
    "auto": ("#0060c0", "o"),
    "naive": ("#707070", "s"),
    "bfs": ("#d55e00", "^"),
    "scanline": ("#e69f00", "v"),
    "tiles": ("#009e73", "D"),
    "informed": ("#cc79a7", "X"),
}
SCENARIOS = {"cambridge": "Cambridge (dense)", "fukushima": "Fukushima (sparse)"}


def select(rows: list[Row], **wanted: str) -> list[Row]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def draw_times(axes: pyplot.Axes, rows: list[Row]) -> None:
    for algorithm, (colour, marker) in STYLES.items():
        points = select(rows, algorithm=algorithm)
        axes.plot([int(row["readings"]) for row in points], [float(row["ms"]) for row in points], color=colour,
                  marker=marker, markersize=4, linewidth=2.2 if algorithm == "auto" else 1.2, label=algorithm)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter(ticker.FuncFormatter(lambda readings, _: f"{readings / 1024:.0f}K"))
    axes.grid(alpha=0.25)


def draw_bars(axes: pyplot.Axes, rows: list[Row], column: str, title: str, number_format: str) -> None:
    bars = axes.barh([row["algorithm"] for row in rows], [float(row[column]) for row in rows],
                     color=[STYLES[row["algorithm"]][0] for row in rows])
    axes.bar_label(bars, fmt=number_format, padding=3)
    axes.invert_yaxis()
    axes.margins(x=0.2)
    axes.set_title(title)


def draw(rows: list[Row], path: Path) -> None:
    figure, grid = pyplot.subplots(2, 4, figsize=(13, 6), layout="constrained")
    for line, (source, name) in zip(grid, SCENARIOS.items()):
        for axes, percent in zip(line, ("10", "28", "38")):
            draw_times(axes, select(rows, source=source, percent=percent))
            axes.set_ylim(0, 1.05 * max(float(row["ms"]) for row in select(rows, source=source)))
            axes.set_title(f"{name}, {percent}% pass")
            axes.set_xlabel("readings a window")
        line[0].set_ylabel("ms a window")
    grid[0][0].legend(ncols=2, frameon=False, loc="upper left")
    camp_fire = select(rows, source="camp-fire")
    draw_bars(grid[0][3], camp_fire, "ms", "Camp Fire: ms a window", "%.2f")
    regions = int(select(camp_fire, algorithm="naive")[0]["regions"])
    draw_bars(grid[1][3], camp_fire, "missed_regions", f"Camp Fire: regions missed, of {regions:,}", "%d")
    figure.savefig(path, dpi=100)


def main(results: str, folder: str) -> None:
    pyplot.rcParams.update({"font.size": 9, "axes.spines.top": False, "axes.spines.right": False})
    with open(results, newline="") as file:
        rows = list(csv.DictReader(file))
    draw(select(rows, neighbors="4"), Path(folder, "algorithms-nearest.png"))
    draw(select(rows, neighbors="all"), Path(folder, "algorithms-all.png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
