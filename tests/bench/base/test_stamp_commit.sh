#!/usr/bin/env bash
# The commit in build_info follows the checkout, and the file is rewritten only when it changes.
set -euxo pipefail
script=$2/bench/base/stamp_commit.cmake
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

stamp() { cmake -Dsource_dir="$1" -Doutput="$scratch/info" -P "$script" && cat info; }
echo '[COMMIT_GOES_HERE]' >info.in
git init -q tree
mkdir tree/unpacked
[[ $(stamp "$scratch/tree") == '[]' ]]

echo one >tree/file
git -C tree add file
git -C tree -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm one
commit=$(git -C tree rev-parse --short=12 HEAD)
[[ $(stamp "$scratch/tree") == "[$commit]" ]]

touch -d @1000 info
stamp "$scratch/tree"
[[ $(stat -c %Y info) == 1000 ]]

echo two >tree/file
[[ $(stamp "$scratch/tree") == "[$commit-dirty]" ]]
[[ $(stamp "$scratch/tree/unpacked") == '[]' ]]
