#!/bin/sh
# Stands in $COMPILER_PATH under each linker's name. It runs the real linker, and leaves in a new
# folder under $KERNELRACE_LINKS what placements.c needs to make the same link again.
name=${0##*/} others=''
set -f
IFS=:
for folder in $COMPILER_PATH; do
    # shellcheck disable=SC3013 # every shell has -ef
    [ "$folder" -ef "${0%/*}" ] || others=$others${others:+:}$folder
done
unset IFS COMPILER_PATH
[ -z "$others" ] || export COMPILER_PATH="$others"

# gcc has added its own folders to that path. Clang must be asked, with the target that it was given.
linker=$name
case $(readlink /proc/$PPID/exe) in
*/clang | */clang[-+]*)
    # shellcheck disable=SC2016 # the inner shell expands them
    linker=$(xargs -0 sh -c 'exec "$@" "$0"' "-print-prog-name=$name" </proc/$PPID/cmdline) ;;
esac
linker=$(PATH=$others${others:+:}$PATH command -v "$linker") || {
    echo "cannot find the linker $name" >&2
    exit 127
}
"$linker" "$@" || exit

# Whatever goes wrong from here on only leaves the code where it is.
exec 2>/dev/null
record=$(mktemp -d "${KERNELRACE_LINKS:-/dev/null}/link-XXXXXX") || exit 0
export -p >"$record/environment"
for word in "$(pwd -P)" "$linker" "$@"; do
    case $word in
    @*) xargs printf '%s\n' <"${word#@}" ;;
    *) printf '%s\n' "$word" ;;
    esac
done >"$record/words"

# The build may delete its own files, so each is kept under the number of the word that names it.
number=0 output=a.out previous='' here=$(pwd -P)
while IFS= read -r word; do
    file=${word##*=}
    [ "$file" != "${file#/}" ] || file=$here/$file
    case $previous:$file in
    -o:*) output=$word ;;
    *.so | *.so.*) ;;
    *:"${KERNELRACE_LINKS%/*}"/* | *:"${TMPDIR:-/tmp}"/*)
        [ ! -f "$file" ] || ln -L "$file" "$record/$number" || cp "$file" "$record/$number" ;;
    esac
    number=$((number + 1)) previous=$word
done <"$record/words"
head -c 4096 -- "$output" >"$record/start"
exit 0
