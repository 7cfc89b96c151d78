#!/usr/bin/env bash
# Runs a command on an X server of its own.
set -euo pipefail

# Mesa and fontconfig keep memory until the process ends.
export ASAN_OPTIONS=detect_leaks=0
# The window keeps journals and preferences there.
XDG_DATA_HOME=$(mktemp -d)
export XDG_DATA_HOME XDG_CONFIG_HOME=$XDG_DATA_HOME
trap 'rm -rf "$XDG_DATA_HOME"' EXIT
# xvfb-run picks a free display without reserving it, so parallel tests each start looking somewhere else.
xvfb-run --server-num=$((100 + $$ % 5000)) --auto-servernum --auth-file="$XDG_DATA_HOME/xauthority" \
    --server-args="-screen 0 ${SCREEN:-1440x900}x24" "$@"
