#!/usr/bin/env bats
# Shell completion, and the manual: both must keep up with the program's tables.

load helpers

# Usage: offered WORD... Prints the candidates for the last word, one to a line.
offered() {
    "$TRAPLINE" --complete "$@" | sed 1d | cut -f1
}

# Usage: completes SHELL SET_UP TYPED RESULT [TYPED RESULT]...
# Types each line into a real shell, then a tab and `^`, which shows whether a space was added.
completes() {
    local steps=("type:$1" "type:PATH=${TRAPLINE%/*}:\$PATH; $2; echo set''up" see:setup) expected=()
    shift 2
    while (($#)); do
        steps+=("type:trapline $1"$'\t^\001echo got\'\': ' 'see:got: .*\n')
        expected+=("got: trapline $2")
        shift 2
    done
    run -0 "$ROOT/tests/terminal.py" "${steps[@]}"
    same "$(grep -ao 'got: .*' <<<"$output")" "$(printf '%s\n' "${expected[@]}")"
}

completes_everything() {
    touch report.txt
    completes "$@" \
        '--prof' '--profile ^' \
        '--budg' '--budget=^' \
        '-e inj' '-e inject=^' \
        '-e trace=read,fdatas' '-e trace=read,fdatasync ^' \
        '-fe trace=%memo' '-fe trace=%memory ^' \
        '-e trace=\!fdatas' '-e trace=!fdatasync ^' \
        "-e 'trace=!fdatas" '-e trace=!fdatasync ^' \
        '--inject=@wr' '--inject=@write:^' \
        '--inject=write:delay_ex' '--inject=write:delay_exit=^' \
        '-e inject=write:when=2:error=ENOSP' '-e inject=write:when=2:error=ENOSPC ^' \
        '--errno ENOENT,EACC' '--errno ENOENT,EACCES ^' \
        '--by=file,lib' '--by=file,library ^' \
        '--export=perf' '--export=perfetto:^' \
        '--export=html:rep' '--export=html:report.txt ^' \
        '-o rep' '-o report.txt ^' \
        '--user=nobo' '--user=nobody ^' \
        '--compare report.txt rep' '--compare report.txt report.txt ^' \
        '-e trace=read -c sha256s' '-e trace=read -c sha256sum ^' \
        '--by=file -e inject=@read:short=1 ls --almost' \
        '--by=file -e inject=@read:short=1 ls --almost-all ^'
}

@test "bash completes options, names, files and the traced command" {
    completes_everything 'exec bash --norc -i' "set +o history
        . /usr/share/bash-completion/bash_completion; . $ROOT/packaging/completions/trapline.bash"
}

@test "zsh completes options, names, files and the traced command" {
    cp "$ROOT/packaging/completions/trapline.zsh" _trapline
    completes_everything 'exec zsh -f' \
        "bindkey -e; fpath=($PWD \$fpath); autoload compinit; compinit -u -D"
}

@test "every name that is offered is accepted" {
    "$TRAPLINE" --trace="$(offered --trace= | paste -sd,)" --errno="$(offered --errno= | paste -sd,)" \
        --signal="$(offered -e signal= | paste -sd,)" --by="$(offered --by '' | paste -sd,)" -V
    (($(offered --trace= | wc -l) > 400 && $(offered --errno= | wc -l) > 120))
    [[ $(offered --export= | xargs) == "html: perfetto: "* ]]
    same "$(offered --fault=read:s | xargs)" "scope= site="
}

@test "completion finds where the command starts, and runs nothing" {
    same "$("$TRAPLINE" --complete '')" "command 0"
    same "$("$TRAPLINE" --complete -fo log --string-l 5 -T touch made '')" "command 5"
    same "$("$TRAPLINE" --complete -olog -- -odd)" "command 2"
    same "$("$TRAPLINE" --complete --no-such -@ --=x -p '')" "pids "
    [[ ! -e log && ! -e made ]]
}

@test "the manual has an entry for every option, and for no other" {
    # An entry's heading is a line that starts with an option in bold, above an indented one.
    grep -B1 $'^\t' "$ROOT/docs/trapline.1.scd" | grep '^\*-' | grep -oE '\*-[[:alnum:]-]+\*' |
        tr -d '*' | grep -vx -- -ff | sort -u >documented
    offered - | tr -d = | sort | diff - documented
    (($(wc -l <documented) > 100))
}

@test "the manual names every class, family, key and format" {
    local word
    for word in $({
        offered --inject=%
        offered --inject=@
        offered --inject=read:
        offered --by=
        offered --export=
        offered --sweep-fail-on=
    } | tr -d =:); do
        grep -qE -- "\\*${word}[*=]" "$ROOT/docs/trapline.1.scd" || same "no mention" "$word"
    done
}
