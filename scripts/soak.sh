#!/usr/bin/env bash
# Runs the window or the server on a sped-up live feed, under faults: soak.sh window|server FOLDER [MINUTES]
# It takes 30 minutes unless told otherwise, and leaves its logs and samples in FOLDER, which must be new.
# ISOFIELD names another build of the program, such as build-tsan/isofield.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..

"$root/scripts/install-packages.sh" build test soak
[[ -n ${ISOFIELD:-} ]] || "$root/scripts/build.sh" release isofield
/usr/bin/python3 -B "$root/tests/soak/soak.py" "${ISOFIELD:-$root/build/isofield}" "$@"
