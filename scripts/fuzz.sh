#!/bin/sh
# Fuzzes the readers, the live clock and queries with libFuzzer, for the given seconds (default: 300).
# With a second argument, such as '0 1', it keeps to those ways to read: 0 is files, 1 streams, 2 messages, 3 the clock,
# 4 queries, 5 URLs, 6 netCDF and 7 the metadata of rasters.
# With a third, it starts from the seeds that match that pattern alone.
# What it finds belongs in tests/fuzz/seeds.txt, which the tests run.
set -eu
cd "$(dirname "$0")/.."
scripts/install-packages.sh build test fuzz
cmake -S . -B build-fuzz -G Ninja -DISOFIELD_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++-16 \
    -DCMAKE_CXX_FLAGS='-O1 -g1 -w -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS'
cmake --build build-fuzz --target fuzzer

corpus=build-fuzz/corpus$(echo "$*" | cksum | cut -d" " -f1)
mkdir -p "$corpus"
ways=${2:-0 1 2 3 4 5 6 7}
number=0
grep -e "${3:-}" tests/fuzz/seeds.txt | while IFS= read -r seed; do
    for way in $ways; do # the codes of these digits pick the ways to read
        number=$((number + 1))
        printf '%s0%b' "$way" "$seed" >"$corpus/seed-$number"
    done
done
export LSAN_OPTIONS="suppressions=$PWD/tests/lsan-suppressions.txt"
ISOFIELD_FUZZ_WAYS=$ways build-fuzz/tests/fuzzer -max_total_time="${1:-300}" -max_len=2048 -timeout=5 -artifact_prefix=build-fuzz/ "$corpus"
