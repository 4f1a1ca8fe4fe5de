#!/usr/bin/env bats
# What a sweep finds, and how it reports it.

load helpers
load sweep

@test "correct programs pass, and the directory stays as it was" {
    local command
    for command in 'cp in.txt out' 'sort -o out in.txt' 'sed -i s/1/x/ in.txt' 'gzip in.txt'; do
        read -ra words <<<"$command"
        sweep_json 0 "${words[@]}"
        holds '.runs > 10 and .verdicts.reported > 5 and .verdicts["not-reached"] == 0'
        same "$(ls)" in.txt
        seq 20000 | cmp - in.txt
    done
}

@test "perl -i truncates its input on a read error" {
    sweep_json 1 -e read perl -i -pe s/1/x/ in.txt
    first_result silent-damage '.syscall == "read" and .path == "in.txt" and .fault == "EIO"'
    seq 20000 | cmp - in.txt
    run -0 reproduce silent-damage
    same "$output$(<in.txt)" ""
}

@test "python -u loses text on a short write" {
    sweep_json 1 /usr/bin/python3 -u -c 'print("hello world")'
    first_result silent-damage '.path == "<stdout>" and .fault == "short"'
    run -0 reproduce silent-damage
    same "$output" hello
}

@test "a dropped BufWriter loses its tail" {
    sweep_json 1 -e write "$PROGRAMS/dropped_writer"
    first_result silent-damage '.caller.file | endswith("dropped_writer.rs")'
    run -0 reproduce silent-damage
    run -1 grep 'line 4999' out
}

check_crash() {
    seq 3 >in.txt
    sweep_json 1 "$PROGRAMS/flawed" crash
    local line
    line=$(grep -n 'crash: unchecked' "$ROOT/tests/programs/flawed.c" | cut -d: -f1)
    first_result crash ".caller.function == \"count_input\" and .caller.line == $line"
    run -139 reproduce crash
}

@test "a crash is found at its source line" {
    each_engine check_crash
}

@test "endless retries are a hang" {
    sweep_json 1 -e write "$PROGRAMS/flawed" hang
    holds '[.results[] | select(.fault != "short") | [.persistent, .verdict]] | unique ==
        [[false, "recovered"], [true, "hang"]]'
    run -124 reproduce hang
}

@test "waiting for ever is a hang, and waiting for a while is not" {
    sweep_json 1 --jobs=6 -e write "$PROGRAMS/flawed" stall
    holds '.verdicts.hang == 4'
    sweep_json 0 --jobs=6 -e write "$PROGRAMS/flawed" slow
    holds '.verdicts.reported == 4'
}

@test "an ignored fsync is shown, and fails the sweep on request" {
    sweep_json 0 "$PROGRAMS/flawed" fsync
    holds '[.results[] | select(.verdict == "ignored") | .syscall] | unique == ["fsync"]'
    holds '[.results[] | select(.syscall == "close") | [.path, .verdict]] == [["out", "reported"]]'
    run -0 reproduce ignored
    same "$output" "" # it would say so if the rule had not fired
    run -1 sweep --sweep-fail-on=crash,ignored "$PROGRAMS/flawed" fsync
    [[ $output == "ignored: fsync of out fails with EIO"*"main at "*"flawed.c:"* ]]
}

@test "EINTR needs a handler without SA_RESTART, and a pipe never fills up" {
    sweep_json 1 "$PROGRAMS/flawed" eintr
    holds '[.results[] | select(.path == "<pipe>") | .fault] | unique == ["EINTR"]'
    sweep_json 0 "$PROGRAMS/flawed" restart
    holds 'all(.results[]; .path != "<pipe>")'
}

@test "allocations fail only on request" {
    sweep_json 0 "$PROGRAMS/flawed" memory
    holds '.runs == 0'
    sweep_json 1 --sweep-memory "$PROGRAMS/flawed" memory
    first_result crash '.fault == "ENOMEM"'
    sweep_json 0 --sweep-memory -e brk,mmap cat in.txt
    holds 'any(.results[]; .syscall == "brk") and .verdicts["not-reached"] == 0'
}

@test "output that varies by itself is masked, and hides no damage" {
    # shellcheck disable=SC2016
    local script='echo "$$ $(date +%s) $TMPDIR" >"log.$$" && date +%N && cat in.txt >out'
    sweep_json 0 -e write,openat sh -c "$script"
    holds '.verdicts.warned == 0'
    sweep_json 1 -e read sh -c 'date +%N; wc -l in.txt 2>/dev/null; true'
}

@test "every run gets the same input, and an unread pipe is not waited for" {
    seq 100 | sweep_json 0 wc -l
    holds 'any(.results[]; .path == "<stdin>" and .fault == "short" and .verdict == "recovered")'
    sweep_json 0 wc -l <in.txt
    holds '[.results[] | select(.path == "<stdin>") | .fault] | unique == ["EIO"]'
    mkfifo ../open-pipe
    sweep_json 0 cat in.txt <>../open-pipe
}

@test "verdicts repeat, and shards add up to the whole" {
    verdicts() {
        sweep_json 0 "$@" sh -c 'sort in.txt >a && cp a b'
        jq -c '.results[] | [.id, .verdict, .rule]' "$REPORT"
    }
    whole=$(verdicts | sort)
    same "$(for shard in 1 2 3; do verdicts --shard=$shard/3; done | sort)" "$whole"
    sweep_json 0 --sweep-only="$(jq -r '.results[0].id' "$REPORT")" sh -c 'sort in.txt >a && cp a b'
    holds '.runs == 1'
}

@test "a baseline accepts what it lists, however it was saved" {
    local flawed=(-e openat "$PROGRAMS/flawed" crash)
    run -0 sweep --sweep-write-baseline=../known "${flawed[@]}"
    grep -x 'crash openat EACCES in.txt count_input' ../known
    { printf '\xef\xbb\xbf' && sed 's/ /\t /; s/$/\r\n/; s/EACCES/eacces/; s/^crash/CRASH/' ../known; } >../saved
    run -0 sweep --sweep-baseline=../saved "${flawed[@]}"
    grep -v EMFILE ../known >../part
    run -1 sweep --sweep-baseline=../part "${flawed[@]}"
    [[ $output == *EMFILE* && $output != *EACCES* ]]
    echo 'crush read EIO a b' >>../part
    run -1 sweep --sweep-baseline=../part true
    [[ $output == *"part:4: "*crush*crash* ]]
    echo 'trapline-baseline 2' >../newer
    run -1 sweep --sweep-baseline=../newer true
    [[ $output == *"needs a newer trapline"* ]]
}

@test "JUnit, lcov and the page agree with the JSON" {
    sweep_json 1 --sweep-junit=../junit.xml --sweep-lcov=../lcov --export=html:../page.html \
        "$PROGRAMS/flawed" crash $'<&"\n\xff'
    same "$(python3 -c 'import sys, xml.etree.ElementTree as tree
root = tree.parse("../junit.xml")
print(len(root.findall(".//testcase")), len(root.findall(".//failure")))')" \
        "$(jq -r '"\(.runs) \(.verdicts.crash)"' "$REPORT")"
    same "$(awk -F, '/^DA:/ { sum += $2 } END { print sum }' ../lcov)" "$(jq .runs "$REPORT")"
    grep '^SF:.*/flawed.c$' ../lcov
    grep -q trapline-sweep ../page.html
    run -139 reproduce crash
}

@test "coverage and ASan builds can be swept" {
    mkdir -m 777 ../build
    gcc -g --coverage -fsanitize=address "$ROOT/tests/programs/flawed.c" -o ../build/flawed
    sweep_json 1 -e openat ../build/flawed crash
    holds '.verdicts.crash == 4 and all(.results[]; .path == "in.txt" or .path == "out")'
    same "$(find .. -name '*.gcda')" ""
}

@test "a command that fails by itself is refused, but a quiet status is an answer" {
    run -2 sweep cat missing
    [[ $output == *"fails even without a fault"*"missing"* ]]
    run -0 sweep grep -c nothing in.txt
    run -2 sweep --sweep-timeout=200ms sleep 100
    run -1 "$TRAPLINE" --shard=1/2 true
    same "$output" "trapline: --shard needs --sweep"
}

@test "a shell's reading of its own script is left alone" {
    printf '#!/bin/sh\nwc -l in.txt\n' >script
    chmod +x script
    sweep_json 0 -e read ./script
    holds '[.results[].path] | unique == ["in.txt"]'
}

@test "the guide's commands run, and print what it shows" {
    blocks() {
        awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' \
            "$ROOT/docs/guide-error-paths.md"
    }
    run -0 unprivileged env PATH="${TRAPLINE%/*}:/usr/bin:/bin" TMPDIR="$SCRATCH" \
        bash -ec "$(blocks sh)"
    (($(blocks text | wc -l) > 5))
    same "$(blocks text | grep -vxFf <(echo "$output"))" ""
}
