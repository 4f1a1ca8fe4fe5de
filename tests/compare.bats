#!/usr/bin/env bats
# --runs and --compare.
# shellcheck disable=SC2016 # these are for other shells

load helpers
load summaries

# Usage: write_summary FILE RUNS SECONDS DEVIATION [CALLS]
write_summary() {
    echo "{\"format\": 1, \"run\": {\"runs\": $2}, \"rows\": [{\"syscall\": \"read\", \"calls\": ${5:-7},
        \"errors\": 0, \"seconds\": $3, \"seconds_stddev\": $4, \"bytes\": 0}]}" >"$1"
}

@test "--runs gives the mean and the standard deviation" {
    summarise --runs=3 -e getppid --by=process \
        sh -c 'echo >>count; "$0" getppid:$(($(wc -l <count) * 10)); :' "$PROGRAMS/steps"
    same "$(ask '.run.runs, (.rows[] | select(.process == "steps") | .calls, .calls_stddev)')" '3 20 10'
    run -0 "$TRAPLINE" --runs=2 -e chdir "$PROGRAMS/steps" chdir:/
    same "${lines[0]}" 'Mean and standard deviation of 2 runs'
    [[ ${lines[3]} =~ ^\ +1\ .*\ chdir$ ]]
}

@test "each run gets all of standard input, from a pipe or from where a file stood" {
    seq 100000 >numbers
    same "$(seq 100000 | summarise --runs=3 cksum | uniq -c | xargs)" "3 $(cksum <numbers)"
    same "$({ read -r && summarise --runs=3 head -1; } <numbers | xargs)" '2 2 2'
}

@test "an input that never ends holds no run up" {
    same "$(yes | summarise --runs=3 head -1 | xargs)" 'y y y'
    mkfifo silent
    summarise --runs=3 true <>silent
}

@test "a failed run gives the status, and a killed one ends the series" {
    run -5 summarise --runs=3 sh -c 'echo >>count; [ "$(wc -l <count)" != 2 ] || exit 5'
    same "$(ask .run.runs)" 3
    run -137 summarise --runs=3 sh -c 'echo >>killed; kill -KILL $$'
    same "$(wc -l <killed) $(ask .run.runs)" '1 3'
}

@test "--compare shows what changed, row by row" {
    "$TRAPLINE" -c --json -O 1s -e chdir,getppid -o before "$PROGRAMS/steps" getppid:5000 chdir:/
    "$TRAPLINE" -c --json -O 1s -e chdir,getppid -o after "$PROGRAMS/steps" chdir:/ chdir:/none
    "$TRAPLINE" --compare before after | sed -n '/calls/,/total/p' >table
    diff - table <<'END'
     calls  errors  time  syscall
    1 -> 2  0 -> 1   0ns  chdir
5,000 -> 0           0ns  getppid
5,001 -> 2  0 -> 1   0ns  total
END
}

@test "--compare says which changes in time are beyond the noise" {
    write_summary base 5 1.0 0.1
    while read -r runs seconds deviation verdict; do
        write_summary other "$runs" "$seconds" "$deviation"
        same "$("$TRAPLINE" --compare base other | awk '$NF == "read" { print $(NF - 1) }')" "$verdict"
    done <<'END'
5 0.5 0.1 faster
5 1.16 0.1 slower
5 1.13 0.1 noise
5 2.0 1.5 noise
1 2.0 0 +100%
END
}

@test "rows match although pids, pipes and ports differ" {
    for side in before after; do
        "$TRAPLINE" --by=process,file,syscall -e read,write --json -o $side "$HABITS" slow_peer | cat
    done
    "$TRAPLINE" --compare before after --json -o summary
    same "$(ask '.changes | all(.before.calls == .after.calls), any(.file == "pipe:[*]")')" 'true true'
}

@test "--compare takes saved traces, and merges a summary's rows to fewer keys" {
    "$TRAPLINE" --save=reads "$HABITS" tiny_reads
    "$TRAPLINE" --save=writes "$HABITS" tiny_writes
    "$TRAPLINE" --load=writes --by=syscall,file --json -o writes.json
    for other in writes writes.json; do
        summarise --compare --by=file reads $other
        same "$(ask '.changes[0] | (.file | short), .before.bytes, .after.bytes')" 'data 4000 20000'
    done
    run -1 "$TRAPLINE" --compare --by=line reads writes
    [[ $output == *'holds no stacks'* ]]
}

@test "a summary of format 1 still reads, also as an editor may save it" {
    sample=$ROOT/tests/samples/summary-1.json
    { printf '\xef\xbb\xbf\r\n' && jq . "$sample" | sed 's/$/\r/'; } >edited
    summarise --compare "$sample" edited
    same "$(ask '.by[], .run.after.runs, .total.before.calls, .total.after.calls')" 'syscall file 3 400 400'
}

@test "a malformed summary names its fault" {
    write_summary good 1 1 0
    while IFS='|' read -r change message; do
        sed "$change" good >bad
        run -1 "$TRAPLINE" --compare good bad
        [[ $output == "trapline: cannot compare 'bad': "*"$message"* ]] || same "$output" "$message"
    done <<'END'
d|it is empty
$d|not JSON: line
s/"format": 1/"format": 2/|has format 2
s/"format": 1/"format": "1"/|"format" is not a number
s/"format"/"version"/|lacks "format"
s/"rows"/"lines"/|no list of "rows"
s/"calls": 7/"calls": "many"/|row 1: "calls" is not a number
s/"calls": 7/"calls": -7/|row 1: "calls" is out of range
s/"errors": 0,//|row 1: "errors" is missing
s/"syscall"/"file"/|--by=syscall
s/"runs": 1/"runs": 0/|"runs" is out of range
$s/$/{}/|only one
END
    run -1 "$TRAPLINE" --compare good absent
    [[ $output == *"'absent': No such file"* ]]
    run -1 "$TRAPLINE" --compare good
    [[ $output == *'takes two files'* ]]
}
