#!/usr/bin/env python3
"""Run clang-tidy on the given sources, except those that passed before with the very same inputs.

The inputs are the tool's version, its settings, the compile command and every file that the compiler read.
"""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

TIDY = "clang-tidy-16"
ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "isofield" / "tidy"


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@cache
def digest(path: Path) -> bytes:
    """Leave out the checkout's place, so that clones share results."""
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest()


def inputs_by_source() -> dict[Path, list[Path]]:
    """Ninja lists each object's inputs, starting with its source."""
    inputs = {}
    for block in output_of("ninja", "-C", str(BUILD), "-t", "deps").split("\n\n"):
        paths = [BUILD / line.strip() for line in block.splitlines() if line.startswith(" ")]
        if paths:
            inputs[paths[0].resolve()] = paths
    return inputs


def main(names: list[str]) -> int:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    inputs = inputs_by_source()
    settings = output_of(TIDY, "--version").encode() + digest(ROOT / ".clang-tidy") + digest(Path(__file__))
    PASSED.mkdir(parents=True, exist_ok=True)

    def check(name: str) -> bool:
        source = Path(name).resolve()
        if source not in commands or source not in inputs:
            print(f"{name}: not part of the build; add it to a target and run ./test.sh")
            return False
        command = commands[source].replace(str(ROOT), "").encode()
        stamp = PASSED / hashlib.sha256(settings + command + b"".join(map(digest, inputs[source]))).hexdigest()
        if stamp.exists():
            return True
        run = subprocess.run([TIDY, "--quiet", "-p", str(BUILD), name], capture_output=True, text=True, check=False)
        if run.returncode != 0:
            print(run.stdout or run.stderr, flush=True)
            return False
        stamp.touch()
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(check, names))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
