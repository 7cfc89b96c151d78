#!/usr/bin/env bash
# The functions that the scripts of cases.toml call. check_release.py ends the servers that they leave running.
set -euo pipefail

# Opens the window on a display of its own, and fails unless it draws a frame.
window() {
    "$PROJECT/tests/with-display.sh" isofield "$@" --screenshot window.bmp
    [[ -s window.bmp ]]
}

# Runs a query of docs/queries.md with the streams that the page gives it.
query() {
    isofield run --stream sensors=feed.csv --stream weather=weather.csv --query "$1"
}

# Waits until the latest background job says in the given log where it listens, and prints that address.
address_in() {
    until grep -soE -m 1 '127\.0\.0\.1:[1-9][0-9]*' "$1"; do
        kill -0 $! || { cat "$1" >&2 && return 1; }
        sleep 0.05
    done
}

# Starts a server on a free port of loopback, and sets `address`. The replay is so slow that it stays on its first frame.
serve() {
    local log
    log=$(mktemp -p .)
    isofield serve "$@" --listen 127.0.0.1:0 --speed 0.001 >/dev/null 2>"$log" &
    address=$(address_in "$log")
    until curl -fs -o /dev/null "$address/healthz"; do
        kill -0 $!
        sleep 0.05
    done
}

# Calls curl as soon as the server has the frame that is asked for.
latest() {
    until curl -fs -o /dev/null "${@: -1}"; do sleep 0.05; done
    curl -fsS "$@"
}
