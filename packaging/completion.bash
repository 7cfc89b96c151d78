# shellcheck shell=bash
# Completes isofield's commands and options from its own help, and anything else as a file.
_isofield() {
    local word=${COMP_WORDS[COMP_CWORD]} commands command=view choices
    commands=$("$1" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
    if ((COMP_CWORD > 1)) && grep -qxF -e "${COMP_WORDS[1]}" <<<"$commands"; then
        command=${COMP_WORDS[1]}
    fi
    if [[ $word == -* ]]; then
        choices=$("$1" "$command" --help | sed -n 's/^  \(-h,\)\?\(--[a-z-]\+\).*/\2/p')
    elif ((COMP_CWORD == 1)) && [[ -n $word ]]; then
        choices=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}
complete -o default -F _isofield isofield
