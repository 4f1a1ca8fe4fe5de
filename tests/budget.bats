#!/usr/bin/env bats
# --budget.

load helpers
load summaries

# Usage: verdict BUDGET. The program makes 2,001 reads of 2,000 bytes from the file.
verdict() {
    local status=0
    "$TRAPLINE" --budget="$1" -P data "$HABITS" tiny_reads 2>/dev/null || status=$?
    echo "$1 $status"
}

@test "each form holds at its limit, and breaks just past it" {
    for met in 'read<=2001' 'read<2002' 'read=2001' 'read.calls >= 2001' 'read>2000' 'read.bytes<=2000' \
        'read.BYTES<=2kB' 'read,write.bytes<=4K' 'read.errors<=0' 'read.time<=10s' '%file<=1' \
        '/^re.d$<=2001' 'all<=2004' 'unlink<=0'; do
        same "$(verdict "$met")" "$met 0"
    done
    for broken in 'read<=2000' 'read<2001' 'read==2000' 'read>=2002' 'read>2001' 'read.bytes<=1999' \
        'read,write.bytes<=3.9K' 'read.errors>0' 'all.time<=1ns' '%file<=0' 'all<=2003'; do
        same "$(verdict "$broken")" "$broken 1"
    done
}

@test "errors and time have budgets" {
    run -1 "$TRAPLINE" --budget='openat.errors<=499' --path-glob='dir*/data' "$HABITS" failed_path_search
    same "${lines[0]}" 'budget BROKEN: openat.errors<=499 (500 errors)'
    run -1 "$TRAPLINE" --budget='clock_nanosleep.time<=50ms' "$PROGRAMS/steps" sleep:100
}

check_breach() {
    run -1 "$TRAPLINE" --budget='write<=1' --budget='read<=20' "$HABITS" tiny_reads
    same "${lines[0]}" 'budget met: write<=1 (1 call)'
    [[ ${lines[1]} == 'budget BROKEN: read<=20 (2,00'?' calls)' ]]
    [[ ${lines[2]} == "       2,001  "*"/$(line_of tiny-reads) in tiny_reads" ]]
}

@test "a breach names the worst call sites" {
    each_engine check_breach
}

@test "the status is the command's, unless a budget breaks" {
    run -3 "$TRAPLINE" --budget='fsync<=0' sh -c 'exit 3'
    run -1 "$TRAPLINE" --budget='execve<=0' sh -c 'exit 3'
}

@test "a path filter that matches nothing fails" {
    for filter in -Pdaat --path-glob='*.daat'; do
        run -1 "$TRAPLINE" --budget='read<=20' "$filter" "$HABITS" tiny_reads
        [[ $output == *'no call matched'* ]]
    done
}

@test "one filter that matches nothing fails beside others that do, and is named" {
    while IFS='|' read -r good bad; do
        read -ra filters <<<"$good $bad"
        run -1 summarise --budget='read<=3000' "${filters[@]}" "$HABITS" tiny_reads
        same "${lines[-1]}" "budget BROKEN: no call matched ${bad%=99}"
        same "$(ask '.budgets[].met')" false
    done <<'END'
-P data|-P daat
-P data|--path-glob=*.daat
--path-glob=data|-P daat
-P data|--trace-fds=99
END
    run -0 "$TRAPLINE" --budget='read<=3000' -P data -P ./data --path-glob='*ata' --trace-fds='!99' \
        "$HABITS" tiny_reads
}

@test "a breach reaches standard error when the report goes to a file" {
    run -1 summarise --budget='read<=20' -P data "$HABITS" tiny_reads
    same "${lines[0]}" 'budget BROKEN: read<=20 (2,001 calls)'
    same "$(ask '.budgets[] | .budget, .met, .spent, .sites[0].function')" 'read<=20 false 2001 tiny_reads'
}

@test "a saved trace is held to a budget, but only for calls that it has" {
    "$TRAPLINE" --save=run -e read "$HABITS" tiny_reads
    run -1 "$TRAPLINE" --load=run --budget='read<=20'
    run -0 "$TRAPLINE" --load=run --budget='read<=3000'
    run -1 "$TRAPLINE" --load=run --budget='write<=0'
    [[ $output == *'was saved without'* ]]
}

@test "a malformed budget names its fault, and nothing runs" {
    while IFS='|' read -r budget message; do
        run -1 "$TRAPLINE" -e '!mkdir' --budget="$budget" touch ran
        [[ $output == "trapline: --budget: '$budget'"*"$message"* ]] || same "$output" "$message"
    done <<'END'
read|has no limit
raed<=1|'read'
read.byte<=1|'bytes'
<=1|names no call
read<=|limit is missing
read<=-1|'-1'
read<=1.5|'1.5'
read=<1|'=<' is not
read<0|less than 0
read.bytes<=1X|not a size
read.time<=5|needs a unit
mkdir<=1|no call that --trace selects
END
    [[ ! -e ran ]]
}
