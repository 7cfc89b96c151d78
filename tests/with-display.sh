#!/usr/bin/env bash
# Runs a command on an X server of its own.
set -euo pipefail

# Mesa and fontconfig keep memory until the process ends.
export ASAN_OPTIONS=detect_leaks=0
# The window keeps journals there.
XDG_DATA_HOME=$(mktemp -d)
export XDG_DATA_HOME
trap 'rm -rf "$XDG_DATA_HOME"' EXIT
# xvfb-run picks a free display without reserving it, so parallel tests each start looking somewhere else.
xvfb-run --server-num=$((100 + $$ % 5000)) --auto-servernum --server-args='-screen 0 1440x900x24' "$@"
