#!/usr/bin/env python3
"""Run clang-tidy on the given sources, with the unity units of each build target joined into one.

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
CONFIG = f"--config-file={ROOT / '.clang-tidy'}"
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
    run = subprocess.run([TIDY, "--quiet", CONFIG, *arguments], cwd=BUILD, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(run.stdout or run.stderr, flush=True)
    return run.returncode == 0


def flags_of(unit: Path, command: str) -> list[str]:
    """Give a compile command without its compiler, its source and its object."""
    words = [word for word in shlex.split(command)[1:] if word != str(unit)]
    output = words.index("-o")
    return words[:output] + words[output + 2 :]


def lint(units: list[Path], flags: list[str], sources: set[Path]) -> bool:
    # misc-unused-using-decls looks only at the main file, so a source that it could fault is also run alone.
    alone = [source for source in sources - set(units) if USING_DECLARATION.search(source.read_text())]
    results = [passes("--checks=-*,misc-unused-using-decls", str(source), "--", *flags) for source in alone]
    joined = units[0]
    if len(units) > 1:
        joined = joined.with_name("lint.cxx")
        joined.write_text("".join(f'#include "{unit}"\n' for unit in units))
    return passes(OWN_FILES, str(joined), "--", *flags) and all(results)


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

    # Most of clang-tidy's time goes on the libraries' headers, which a joined unit has only once.
    groups: dict[Path, list[Path]] = {}
    for unit in sorted(sources):
        groups.setdefault(unit.parent if unit.suffix == ".cxx" else unit, []).append(unit)

    def sources_of(units: list[Path]) -> set[Path]:
        return set().union(*(sources[unit] for unit in units))

    def check(units: list[Path]) -> bool:
        command = commands[units[0]].replace(str(ROOT), "").encode()
        read = b"".join(digest(path) for unit in units for path in inputs[unit])
        stamp = PASSED / hashlib.sha256(settings + command + read).hexdigest()
        if not stamp.exists() and lint(units, flags_of(units[0], commands[units[0]]), sources_of(units)):
            stamp.touch()
        return stamp.exists()

    # The largest groups start first, so that no core waits for one at the end.
    ordered = sorted(groups.values(), key=lambda units: -sum(path.stat().st_size for path in sources_of(units)))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(check, ordered))
    print(f"clang-tidy: {sum(results)} of {len(results)} units, with {len(wanted - unbuilt)} sources, are clean")
    return int(bool(unbuilt) or not all(results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
