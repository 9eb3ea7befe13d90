#!/usr/bin/env bash
# The body of action.yml: builds the bench that came with the action, and gates the repository in
# the current folder. The result goes to the job's summary.
set -euo pipefail

kernelrace=$(dirname "$(readlink -f "$0")")/../../..

if [[ ${GITHUB_EVENT_NAME:-} == pull_request_target ]]; then
    echo "gate: pull_request_target checks out the base, not the change; use pull_request" >&2
    exit 2
fi

# Forced, since actions/checkout stores a pushed tag without its annotation.
fetch() { git fetch --force --no-recurse-submodules "$@" 2>&1; }

# actions/checkout fetches a single commit unless it is told otherwise.
if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    output=$(fetch --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*' \
        "$(git rev-parse HEAD)") || { echo "gate: $output" >&2 && exit 4; }
fi

# A text at any depth of the event's JSON, in which other quotes are escaped.
event() { grep -osP -m 1 "\"$1\": *\"\K[^\"]*" "${GITHUB_EVENT_PATH:-}" | head -n 1 || true; }

# Given a branch, bench takes the commit where the head left it.
default_base() {
    local before trunk
    before=$(event before) trunk=refs/remotes/origin/$(event default_branch)
    if [[ -n ${GITHUB_BASE_REF:-} ]]; then
        echo "refs/remotes/origin/$GITHUB_BASE_REF"
    elif [[ ${GITHUB_EVENT_NAME:-} != push ]]; then
        echo HEAD^
    elif [[ $before == *[1-9a-f]* ]]; then
        # After a forced push it is on no branch.
        git cat-file -e "$before" 2>/dev/null || fetch origin "$before" >/dev/null || true
        echo "$before"
    elif [[ -n $(git rev-list -1 "$trunk..HEAD" 2>/dev/null) ]]; then
        echo "$trunk" # for a new branch
    else
        echo HEAD^
    fi
}

arguments=(--base "${GATE_BASE:-$(default_base)}")
[[ -z ${GATE_BUILD:-} ]] || arguments+=(--build "$GATE_BUILD")
[[ -z ${GATE_GBENCH:-} ]] || arguments+=(--gbench "$GATE_GBENCH")
while IFS= read -r command; do
    [[ -z ${command//[[:space:]]/} ]] || arguments+=(--cmd "$command")
done <<<"${GATE_CMD:-}"
# xargs obeys quotes as a shell does, but expands nothing.
words=$(xargs -r printf '%s\n' <<<"${GATE_OPTIONS:-}") || exit 2
[[ -z $words ]] || mapfile -t -O ${#arguments[@]} arguments <<<"$words"

own_markdown=$(sed -n '/^--markdown$/{n;p}; s/^--markdown=//p' <<<"$words")
if [[ -z $own_markdown && -n ${GITHUB_STEP_SUMMARY:-} ]]; then
    arguments+=(--markdown "$GITHUB_STEP_SUMMARY")
fi
status=0
"$kernelrace/dev" bench gate "${arguments[@]}" || status=$?
if [[ -n ${GITHUB_STEP_SUMMARY:-} && -f $own_markdown && $status != 2 &&
    ! $own_markdown -ef $GITHUB_STEP_SUMMARY ]]; then
    { echo && cat "$own_markdown"; } >>"$GITHUB_STEP_SUMMARY"
fi
exit $status
