#!/usr/bin/env bash
# Configures and builds: build.sh PRESET TARGET [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

preset=$1 target=$2
shift 2
folder=build
[[ $preset == release ]] || folder=build-$preset
if [[ ${CI:-} == true ]]; then set -- "$@" -DISOFIELD_CI=ON; fi

if [[ ! -f $folder/build.ninja ]] || (($#)); then
    cmake --preset "$preset" --log-level=WARNING "$@"
fi
cmake --build "$folder" --target "$target"
