"""Follows docs/getting-started.md command by command. It takes the program as its argument, and needs a display."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from osgeo import gdal

PROGRAM = Path(sys.argv[1]).resolve()
DOCS = Path(__file__).resolve().parents[2] / "docs"
gdal.UseExceptions()


def steps_of(page: str) -> list[tuple[str, list[str]]]:
    """Each command of the page, with the lines that the page says it prints."""
    blocks = re.findall(r"```console\n(.*?)```", page, re.S)
    assert 2 * len(blocks) == page.count("```"), "only console blocks are run"
    steps = [step.splitlines() for block in blocks for step in re.split(r"^\$ ", block, flags=re.M)[1:]]
    return [(step[0], step[1:]) for step in steps]


def pattern_of(lines: list[str]) -> str:
    """A line of "…" stands for any lines, and "…" within a line for any text."""
    parts = ["(.*\n)*" if line == "…" else ".*".join(map(re.escape, line.split("…"))) + "\n" for line in lines]
    return r"\A" + "".join(parts) + r"\Z"


class GettingStarted(unittest.TestCase):
    def test_each_command_does_what_the_page_says(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "docs").symlink_to(DOCS)
        environment = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
        for command, lines in steps_of((DOCS / "getting-started.md").read_text()):
            opens_window = command.startswith("isofield view")
            script = command + (" --frames 6 --screenshot window.bmp && rm window.bmp" if opens_window else "")
            ended = subprocess.run(
                ["bash", "-o", "pipefail", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
            )
            self.assertEqual(ended.returncode, 0, f"{command}\n{ended.stderr}")
            self.assertNotIn("isofield: warning", ended.stderr, command)
            if not opens_window:
                self.assertRegex(ended.stdout, pattern_of(lines), command)

        written = gdal.Open(str(folder / "maps/map-000005.png"))
        shown = gdal.Open(str(DOCS / "images/getting-started-map.png"))
        self.assertEqual((written.RasterXSize, written.RasterYSize), (shown.RasterXSize, shown.RasterYSize))


unittest.main(argv=sys.argv[:1], verbosity=2)
