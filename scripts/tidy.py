#!/usr/bin/env python3
"""Run clang-tidy on the build's units that hold the given sources.

A unit is skipped if it passed before with the very same inputs: the tool's version, its settings, the compile command
and every file that the compiler read.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

TIDY = "clang-tidy-16"
ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "isofield" / "tidy"
# Leaves out the list of #include lines that CMake writes for a unity unit, which is a .cxx file.
OWN_FILES = '--line-filter=[{"name":".cpp"},{"name":".h"}]'
USING_DECLARATION = re.compile(r"^using [\w:]+;", re.MULTILINE)


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def digest(path: Path) -> bytes:
    """Hash a file without the checkout's place, so that clones share results."""
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest()


def inputs_by_unit() -> dict[Path, list[Path]]:
    """Ask Ninja for each object's inputs, of which the first is the unit itself."""
    inputs = {}
    for block in output_of("ninja", "-C", str(BUILD), "-t", "deps").split("\n\n"):
        paths = [(BUILD / line.strip()).resolve() for line in block.splitlines() if line.startswith(" ")]
        if paths:
            inputs[paths[0]] = paths
    return inputs


def passes(*arguments: str) -> bool:
    run = subprocess.run([TIDY, "--quiet", *arguments], cwd=BUILD, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(run.stdout or run.stderr, flush=True)
    return run.returncode == 0


def lint(unit: Path, command: str, sources: set[Path]) -> bool:
    # misc-unused-using-decls looks only at a unit's main file, so a source that it could fault is also run alone.
    flags = [word for word in shlex.split(command)[1:] if word != str(unit)]
    alone = [source for source in sources - {unit} if USING_DECLARATION.search(source.read_text())]
    results = [passes("--checks=-*,misc-unused-using-decls", str(source), "--", *flags) for source in alone]
    return passes(OWN_FILES, "-p", str(BUILD), str(unit)) and all(results)


def main(names: list[str]) -> int:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    inputs = {unit: paths for unit, paths in inputs_by_unit().items() if unit in commands}
    wanted = {Path(name).resolve() for name in names}
    sources = {unit: held for unit, paths in inputs.items() if (held := wanted.intersection(paths))}
    unbuilt = wanted.difference(*sources.values())
    for source in sorted(unbuilt):
        print(f"{source}: not part of the build; add it to a target and run ./test.sh")
    settings = output_of(TIDY, "--version").encode() + digest(ROOT / ".clang-tidy") + digest(Path(__file__))
    PASSED.mkdir(parents=True, exist_ok=True)

    def check(unit: Path) -> bool:
        command = commands[unit].replace(str(ROOT), "").encode()
        stamp = PASSED / hashlib.sha256(settings + command + b"".join(map(digest, inputs[unit]))).hexdigest()
        if not stamp.exists() and lint(unit, commands[unit], sources[unit]):
            stamp.touch()
        return stamp.exists()

    # The largest units start first, so that no core waits for one at the end.
    units = sorted(sources, key=lambda unit: -sum(source.stat().st_size for source in sources[unit]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(check, units))
    print(f"clang-tidy: {sum(results)} of {len(results)} units, with {len(wanted - unbuilt)} sources, are clean")
    return int(bool(unbuilt) or not all(results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
