#!/usr/bin/env bash
# prove-package.sh FOLDER [MIRROR], as root: builds the last commit in one fresh Debian 12 root with only the listed
# packages, and runs the .deb in another with only its own dependencies. FOLDER/demo.png shows its window.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..

mkdir "$1"
folder=$(readlink -f "$1")
"$root/scripts/install-packages.sh" proof
debootstrap --variant=minbase bookworm "$folder/builder" "${@:2}"
cp -a "$folder/builder" "$folder/user"
inside() { # its mounts end with it
    # shellcheck disable=SC2016
    unshare --mount sh -c 'mount -t proc proc "$0/proc" && exec chroot "$0" env -i PATH=/usr/sbin:/usr/bin HOME=/root \
        DEBIAN_FRONTEND=noninteractive bash -euc "$1"' "$folder/$1" "$2"
}

git clone --quiet "file://$(readlink -f "$root")" "$folder/builder/isofield"
inside builder 'cd /isofield && scripts/install-packages.sh build package && scripts/build.sh release package &&
    cp build/*.deb / && cmake --install build && cd / && rm -r /isofield && /usr/local/bin/isofield run demo:cambridge --frames 1'

cp "$folder"/builder/*.deb "$folder/user"
inside user 'apt-get update -qq && apt-get install -y -qq --no-install-recommends /*.deb && isofield run demo:fukushima --frames 1 &&
    apt-get install -y -qq --no-install-recommends xvfb xauth && xvfb-run -s "-screen 0 1440x900x24" isofield --screenshot /demo.png'
cp "$folder/user/demo.png" "$folder"
