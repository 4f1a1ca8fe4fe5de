# For the tests of summaries.
#
#   summarise OPTION... COMMAND...  writes the JSON document to the file `summary`
#   ask FILTER                      prints what a jq filter makes of it, on one line
#   line_of MARK [FILE]             prints FILE:LINE for the line in tests/programs that ends "// MARK"

HABITS=$PROGRAMS/habits
export HABITS

summarise() {
    "$TRAPLINE" --json -o summary "$@"
}

ask() {
    jq -r --arg here "$(pwd -P)" "def short: sub(\".*/\"; \"\"); [$1] | join(\" \")" summary
}

line_of() {
    local file=${2:-habits.c}
    echo "$file:$(grep -n "// $1\$" "$ROOT/tests/programs/$file" | cut -d: -f1)"
}

# For a test that syncs too often for a real disk. Its teardown calls leave_memory.
enter_memory() {
    in_memory=$(mktemp -d /dev/shm/trapline.XXXXXX) && cd "$in_memory" || return
}

leave_memory() {
    [[ -z ${in_memory:-} ]] || rm -r "$in_memory"
}
