#compdef trapline
# Completion for zsh. trapline itself says what may come next.

local -a answer whole unfinished
answer=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
local kind=${answer[1]%% *} detail=${answer[1]#* }

if [[ $kind == command ]]; then
    shift $((detail + 1)) words
    ((CURRENT -= detail + 1))
    _normal
    return
fi

compset -p $#detail
# zsh drops the backslash from `\!`, which would then recall history.
[[ -n $compstate[quote] ]] || IPREFIX=${${IPREFIX//'\!'/!}//'!'/'\!'}
case $kind in
files) _files ;;
pids) _pids ;;
users) _users ;;
words)
    local line name
    for line in "${(@)answer[2,-1]}"; do
        name=${line%%$'\t'*}
        line=${${line//:/\\:}/$'\t'/:}
        if [[ $name == *[=:] ]]; then unfinished+=("$line"); else whole+=("$line"); fi
    done
    _describe 'trapline argument' whole -- unfinished -S ''
    ;;
esac
