# Bash completion for froglet. The commands, options and examples come from the program itself.

_froglet() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
    if [[ $previous == --device ]]; then
        choices='auto gpu cpu'
    elif [[ $word == -* ]]; then
        ((COMP_CWORD > 1)) || command=--help
        choices=$("$program" "$command" --help 2>/dev/null | sed -nE 's/^ +(-., )?(--[a-z]+).*/\2/p')
    elif ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z]+).*/\1/p')
    elif [[ $command == example ]]; then
        choices=$("$program" example | awk '{ print $1 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _froglet froglet
