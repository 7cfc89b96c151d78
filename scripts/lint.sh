#!/usr/bin/env bash
# Checks layout and lints all C++ and shell. Run ./test.sh first: clang-tidy needs its build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

scripts/install-packages.sh lint
# The release's example program is frozen, and no part of the build.
sources() { git ls-files -z --cached --others --exclude-standard "$@" ':!tests/release/library'; }
sources '*.cpp' '*.h' | xargs -0 clang-format-16 --dry-run --Werror
sources '*.sh' '*.bash' .ci/run | xargs -0 shellcheck
sources '*.cpp' | xargs -0 python3 scripts/tidy.py
