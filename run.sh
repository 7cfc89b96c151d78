#!/usr/bin/env bash
# Installs what is missing, builds build/isofield and starts it with the given arguments.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

# Standard input and output belong to isofield.
{
    "$root/scripts/install-packages.sh" build
    "$root/scripts/build.sh" release isofield
} >&2 </dev/null
exec "$root/build/isofield" "$@"
