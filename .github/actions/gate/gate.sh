#!/usr/bin/env bash
# The body of action.yml: builds the bench that came with the action, and gates the repository in
# the current folder. The result goes to the job's summary.
set -euo pipefail

kernelrace=$(dirname "$(readlink -f "$0")")/../../..

# actions/checkout fetches a single commit unless it is told otherwise.
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    git fetch --quiet --unshallow --tags --no-recurse-submodules origin \
        '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)" || exit 4
fi

base=${GATE_BASE:-HEAD^}
if [[ -z ${GATE_BASE:-} && -n ${GITHUB_BASE_REF:-} ]]; then
    base=$(git merge-base HEAD "refs/remotes/origin/$GITHUB_BASE_REF") || {
        echo "gate: HEAD has no merge base with origin/$GITHUB_BASE_REF" >&2
        exit 4
    }
fi

arguments=(--base "$base")
[[ -z ${GATE_BUILD:-} ]] || arguments+=(--build "$GATE_BUILD")
[[ -z ${GATE_GBENCH:-} ]] || arguments+=(--gbench "$GATE_GBENCH")
[[ -z ${GITHUB_STEP_SUMMARY:-} ]] || arguments+=(--markdown "$GITHUB_STEP_SUMMARY")
while IFS= read -r command; do
    [[ -z ${command//[[:space:]]/} ]] || arguments+=(--cmd "$command")
done <<<"${GATE_CMD:-}"
# xargs obeys quotes as a shell does, but expands nothing.
words=$(xargs -r printf '%s\n' <<<"${GATE_OPTIONS:-}") || exit 2
[[ -z $words ]] || mapfile -t -O ${#arguments[@]} arguments <<<"$words"

# The environment is a part of the build cache's key.
unset "${!GATE_@}"
exec "$kernelrace/dev" bench gate "${arguments[@]}"
