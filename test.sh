#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. Arguments go to ctest.
# PRESET=asan or PRESET=tsan runs them under a sanitizer.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")"

preset=${PRESET:-release}
scripts/install-packages.sh build package test
scripts/build.sh "$preset" all -DISOFIELD_TESTS=ON
ctest --preset "$preset" "$@"
