#!/usr/bin/env bats
# --json, as docs/json.md describes it.

load helpers

# Usage: query FILTER OPTION... COMMAND...
query() {
    "$TRAPLINE" --json -o log "${@:2}" >/dev/null 3>&- 4>&- || true
    jq -c "$1" log
}

check_calls() {
    same "$(query 'select(.name == "openat" and .args.pathname == "made") | del(.pid, .tid, .start, .duration)' \
        "$PROGRAMS/steps" sync:made)" \
        '{"type":"syscall","name":"openat","args":{"dirfd":-100,"pathname":"made","flags":{"value":65,"names":["O_WRONLY","O_CREAT"]},"mode":438},"result":3,"errno":null}'
    same "$(query '[.type, .result, .errno, .outcome, .status]' -e chdir,exit_group "$PROGRAMS/steps" chdir:none)" \
        '["syscall",-1,"ENOENT",null,null]
["syscall",null,null,"unfinished",null]
["exit",null,null,null,0]'
}

@test "a call has its arguments by name, its result and its error" {
    each_engine check_calls
}

@test "times are seconds, and start from the epoch" {
    local before=$EPOCHSECONDS
    same "$(query "select(.name) | .start >= $before and .start < $before + 60 and .duration >= 0.02 and .duration < 60" \
        -e /nanosleep "$PROGRAMS/steps" sleep:21)" true
}

@test "overlapping calls stay whole, and standard error holds nothing else" {
    "$TRAPLINE" --json -f "$PROGRAMS/steps" fork sleep:20 2>log
    same "$(jq -s 'map(select(.name == "wait4")) | length' log)" 1
    same "$(jq -s '(.[] | select(.name == "wait4") | .result) == first(.[] | select(.type == "exit")).pid' log)" true
}

@test "signals, deaths and an exec from a thread" {
    same "$(query '[.type, .name, .info.si_code.name, .signal, .core_dumped]' -e none "$PROGRAMS/steps" raise:15)" \
        '["signal","SIGTERM","SI_USER",null,null]
["exit",null,null,"SIGTERM",false]'
    same "$(query '[has("superseded_by"), .pid == .tid]' -e none "$PROGRAMS/steps" thread-exec pause)" $'[true,true]\n[false,true]'
}

@test "bytes and wide numbers survive" {
    same "$(query '.args.path // .args.pathname // empty' -e chdir "$PROGRAMS/steps" $'chdir:\xff\x1b' 'chdir:é"<')" \
        '{"base64":"/xs="}
"é\"<"'
    same "$(query '.args.offset // empty' -e lseek perl -e 'sysseek STDOUT, 9007199254740993, 0' | tail -1)" \
        '"9007199254740993"'
}

@test "what was cut short is listed" {
    same "$(query 'select(.name) | [.args.argv, .truncated]' -s 3 -e execve true abcd)" '[["tru","abc"],["argv.0","argv.1"]]'
    same "$(query 'select(.name) | [.args.statbuf.st_nlink > 0, .truncated]' -v -e newfstatat true | sort -u)" '[true,null]'
}

@test "injection, descriptors, stacks and the other ABI" {
    same "$(query 'select(.name) | [.errno, .injected, .descriptors, (.stack[] | select(.function == "main") | .line > 0)]' \
        -y -k -e fsync -e inject=fsync:error=EIO "$PROGRAMS/steps" sync:made)" \
        '["EIO",true,[{"fd":3,"path":"'"$PWD"'/made","kind":"file"}],true]'
    same "$(query '.abi // empty' "$PROGRAMS/steps" int80)" '"i386"'
}

@test "-ff writes each task's lines to its own file" {
    "$TRAPLINE" --json -ff -o log -e chdir "$PROGRAMS/steps" fork chdir:/
    local file files=(log.*)
    same "${#files[@]}" 2
    for file in "${files[@]}"; do
        same "$(jq .tid "$file" | sort -u)" "${file#log.}"
    done
}

@test "there is a line for each line of the text" {
    "$TRAPLINE" -o text ls -l / >/dev/null
    same "$(query '.name // empty' ls -l / | tr -d '"')" "$(grep -oE '^\w+' text)"
}
