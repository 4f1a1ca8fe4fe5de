#!/usr/bin/env bats
# The guides about summaries: their commands, run as they are written.

load helpers
load summaries

teardown() {
    leave_memory
}

follow() {
    # shellcheck disable=SC2016 # the backticks are Markdown's
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$ROOT/docs/$1" >guide.sh
    PATH=${TRAPLINE%/*}:$PATH bash -e guide.sh >seen 2>&1
}

@test "the guide to counting reads" {
    follow guide-counting.md
    grep -E '^48,895 .* 1B .*/lines.c:5$' seen
    grep -A2 -Fx 'budget BROKEN: read<=20 (48,895 calls)' seen | tail -2 | xargs |
        grep -Ex '48,895 .*/lines.c:5 in count_lines status 1'
    same "$(grep -c '^budget met' seen)" 2
    grep -A2 '^budget BROKEN: no call matched' seen | grep -x 'status 1'
}

@test "the guide to an I/O-bound program" {
    enter_memory
    follow guide-io-bound.md
    same "$(grep -oE '^([a-z]+-[a-z-]+:|No findings|budget met)' seen | xargs)" \
        'sync-per-write: No findings budget met'
    grep -E '^[0-9,]+ -> [0-9]+ .* total$' seen
}
