# shellcheck shell=bash
# Sourced by every step. Steps run from the top of the checkout, and get a scratch folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
cores=$(getconf _NPROCESSORS_ONLN)
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$cores
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

# Shows the command's output only if it fails.
silently() {
    local output
    output=$("$@" 2>&1) || fail "$* failed:"$'\n'"$output"
}

# The project's files that match the patterns, committed or not.
files() {
    local file
    git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
        if [[ -f $file ]]; then echo "$file"; fi
    done
}

# A clean clone in the given folder, with any uncommitted work as one more commit on main.
clean_clone() {
    git -c advice.detachedHead=false clone --quiet "$root" "$1"
    git -C "$1" checkout --quiet -B main
    git -C "$1" rm -rq .
    files '*' | tar -cf - -T - | tar -xf - -C "$1"
    git -C "$1" add --all
    git -C "$1" diff --cached --quiet ||
        git -C "$1" -c user.name=ci -c user.email=ci@localhost commit --quiet -m "Work in progress"
}
