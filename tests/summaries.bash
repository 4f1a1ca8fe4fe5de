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
