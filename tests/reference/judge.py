#!/usr/bin/python3
"""Holds isofield's fields to the slow reference: judge.py PROGRAM REFERENCE_FOLDER LAYOUT."""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77


def main():
    program, reference, layout = sys.argv[1:]
    if not Path(reference, "stidw.py").exists():
        print(f"skipped: {reference} is absent")
        return SKIPPED

    def script(name, *arguments):
        return subprocess.run([sys.executable, "-B", Path(reference, name), *arguments], capture_output=True, text=True)

    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        feed = Path(folder, "feed.csv")
        made = script("workload.py", layout, feed, "--side=48", "--readings=1200", "--windows=2", "--noise=0.2")
        made.check_returncode()
        job = made.stdout.split()
        method = [option for option in job if option.startswith(("--radius", "--time-scale"))]

        # Every k meets every power, and each of them meets every centre.
        centres = ["start", "middle", "end"]
        for (i, k), (j, power) in itertools.product(enumerate(["1", "4", "9", "all"]), enumerate(["1", "2", "3.5"])):
            case = [f"--neighbors={k}", f"--power={power}", f"--center={centres[(i + j) % 3]}"]
            case.append("--repeats=all" if (i, j) == (2, 1) else "--repeats=nearest")
            out = Path(folder, f"{i}-{j}")
            subprocess.run([program, "run", feed, *job, "--slide=2400s", *case, "--out", out, "--write=field"],
                           check=True, stdout=subprocess.DEVNULL)
            verdict = script("stidw.py", feed, out, "--window=3600", "--slide=2400", *method, *case)
            print(*case, "->", (verdict.stdout or verdict.stderr).splitlines()[-1])
            failures += verdict.returncode != 0
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
