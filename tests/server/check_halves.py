"""Holds the joined rasters of two workers, and that of one for the whole, to the slow reference."""

import subprocess
import sys

from osgeo import gdal
from serving import PROJECT, SKIPPED, Case, Server, main, once_there

gdal.UseExceptions()
REFERENCE = PROJECT.parent / "shared/reference"


def script(name, *arguments):
    return subprocess.run([sys.executable, "-B", REFERENCE / name, *arguments], capture_output=True, text=True)


class Halves(Case):
    def test_two_halves_are_the_whole(self):
        feed = self.folder / "feed.csv"
        job = script(
            "workload.py", "sparse", feed, "--side=64", "--readings=3000", "--windows=1", "--noise=0.2"
        ).stdout.split()
        extent = next(option for option in job if option.startswith("--extent="))
        west, south, east, north = map(float, extent.split("=")[1].split(","))
        seam = west + 29_000
        for name, left, right in [("whole", west, east), ("west", west, seam), ("east", seam, east)]:
            worker = Server(self, feed, *job, f"--extent={left},{south},{right},{north}")
            (self.folder / f"{name}.tif").write_bytes(once_there(f"{worker.url}/queries/1/latest.tif"))

        grids = []
        for parts in ["whole"], ["west", "east"]:
            (out := self.folder / parts[0]).mkdir()
            joined = gdal.BuildVRT("", [str(self.folder / f"{part}.tif") for part in parts])
            grids.append((joined.GetGeoTransform(), joined.RasterXSize, joined.RasterYSize))
            gdal.Translate(str(out / "field-000000.tif"), joined)
            verdict = script(
                "stidw.py",
                feed,
                out,
                "--window=3600",
                *[option for option in job if option.startswith(("--radius", "--time-scale"))],
            )
            self.assertRegex(verdict.stdout, r": 0 wrong of \d{4} decided cells", verdict.stderr)
        self.assertEqual(grids[0], grids[1])


if not (REFERENCE / "stidw.py").exists():
    print(f"skipped: {REFERENCE} is absent")
    sys.exit(SKIPPED)
main()
