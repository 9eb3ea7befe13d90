# shellcheck shell=bash
# Sourced by every step. Steps run from the top of the checkout, and get a scratch folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
cores=$(getconf _NPROCESSORS_ONLN)
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$cores
# Several steps build the same sources in another folder, which ccache makes nearly free. A step
# that builds outside the checkout sets CCACHE_BASEDIR to suit.
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
export CCACHE_BASEDIR=$root CCACHE_DIR=${CCACHE_DIR:-$root/build-ccache} CCACHE_NOHASHDIR=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

# Ends a step that has nothing to work on. The summary shows it as SKIPPED, not as ok.
readonly SKIPPED=78
skip() {
    printf 'NOTHING WAS CHECKED: %s\n' "$*" >&2
    exit $SKIPPED
}

# expect REGEX FILE
expect() {
    local text
    text=$(cat "$2")
    grep -qE -- "$1" <<<"$text" || fail "$2 lacks $1:"$'\n'"$text"
}

# The library's functions that a header declares.
library_functions() { grep -oP '^KR_API .*\b\Kkr_(?!user_)\w+(?=\()' "$1"; }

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
