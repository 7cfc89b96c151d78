#!/usr/bin/env bash
# Installs what packaging/debian-packages.txt lists for the given stages and the system lacks.
set -euo pipefail

list=$(dirname "${BASH_SOURCE[0]}")/../packaging/debian-packages.txt
wanted=()
stage=
while read -r line; do
    case $line in
        '' | '#'*) ;;
        '['*) stage=${line//[][]/} ;;
        *) if [[ " $* " == *" $stage "* ]]; then wanted+=("$line"); fi ;;
    esac
done <"$list"

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This system has no apt, so nothing is installed. If the build fails, add its equivalents of: ${wanted[*]}"
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

if ! grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
    echo "This is not Debian 12, so nothing is installed. If the build fails, add these or their equivalents: ${missing[*]}"
    exit 0
fi

as_root=()
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
        exit 1
    fi
    as_root=(sudo)
fi
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
