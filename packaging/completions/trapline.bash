# Completion for bash, with the bash-completion package. trapline itself says what may come next.

_trapline() {
    # shellcheck disable=SC2034 # _init_completion sets prev too
    local cur prev words cword
    _init_completion -n =:@ || return
    cur=${cur#[\'\"]}

    local answer kind detail
    mapfile -t answer < <("${1/#\~/$HOME}" --complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
    kind=${answer[0]%% *} detail=${answer[0]#* }

    case $kind in
    command)
        # It counts in COMP_WORDS, where bash has also split at `=`, `:` and `@`.
        local IFS='' offset=0 options
        options="${words[*]:0:detail+1}"
        while [[ -n $options ]] && ((offset < COMP_CWORD)); do
            options=${options:${#COMP_WORDS[offset++]}}
        done
        unset IFS
        _command_offset "$offset"
        return
        ;;
    files)
        compopt -o default
        return
        ;;
    pids) mapfile -t COMPREPLY < <(cd /proc && compgen -G "${cur#"$detail"}*" -X '*[!0-9]*') ;;
    users) mapfile -t COMPREPLY < <(compgen -u -- "${cur#"$detail"}") ;;
    words) COMPREPLY=("${answer[@]:1}") ;;
    esac

    # Readline replaces only $2, the part of the word after its last separator.
    local i word
    for i in "${!COMPREPLY[@]}"; do
        word=$detail${COMPREPLY[i]%%$'\t'*}
        COMPREPLY[i]=${word:${#cur}-${#2}}
    done
    [[ ${COMPREPLY[0]-} != *[=:] ]] || compopt -o nospace
}

complete -F _trapline trapline
