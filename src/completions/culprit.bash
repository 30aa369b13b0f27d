# Completion for culprit and git culprit in bash.
# shellcheck shell=bash

# By a place, such as "culprit session open", or by an option: its options, the words that may
# follow it, or else the kind of word.
_culprit_tables() {
    # Generated: bash
    # End generated
}

# Offers the lines of standard input that complete $cur. Unlike compgen -W, it expands nothing,
# which matters since a branch may be called $(anything).
_culprit_offer() {
    local line
    while IFS= read -r line; do
        if [[ $line && $1$line == "$cur"* ]]; then
            printf -v line %q "$1$line"
            COMPREPLY+=("$line")
        fi
    done
}

_culprit_offer_words() {
    _culprit_offer '' <<<"${1// /$'\n'}"
}

_culprit_offer_revisions() {
    local range=
    [[ $cur != *..* ]] || range=${cur%..*}..
    _culprit_offer "$range" < <(git rev-parse --symbolic HEAD --branches --tags --remotes 2>/dev/null)
}

# The user's command starts at word $1.
_culprit_offer_command() {
    if declare -F _command_offset >/dev/null; then
        _command_offset "$1"
    elif (($1 == COMP_CWORD)); then
        _culprit_offer '' < <(compgen -c -- "$cur")
    else
        compopt -o default
    fi
}

# Readline itself offers files when we offer nothing.
_culprit_offer_for() {
    _culprit_offer_words "${choices[$1]-}"
    case ${kinds[$1]-} in
    file) compopt -o default ;;
    folder) compopt -o dirnames ;;
    revision) _culprit_offer_revisions ;;
    revision-or-file)
        _culprit_offer_revisions
        if ((${#COMPREPLY[@]})); then _culprit_offer '' < <(compgen -f -- "$cur"); fi
        compopt -o default
        ;;
    command) _culprit_offer_command "$COMP_CWORD" ;;
    esac
}

_culprit() {
    local -A options choices kinds
    _culprit_tables
    local cur=${COMP_WORDS[COMP_CWORD]} command=culprit place=culprit option='' has_options=yes
    local index=0 word
    COMPREPLY=()

    while ((index < COMP_CWORD)) && [[ ${COMP_WORDS[index]} != *culprit ]]; do ((index += 1)); done
    for ((index++; index < COMP_CWORD; index++)); do
        word=${COMP_WORDS[index]}
        if [[ $option ]]; then
            # Bash makes three words of --format=json.
            [[ $word == = ]] || option=
        elif [[ $has_options && $word == -- ]]; then
            has_options=
        elif [[ $has_options && $word == -?* ]]; then
            [[ -z ${kinds[$word]-} ]] || option=$word
        elif [[ ${choices[$place]-} ]]; then
            place+=" $word"
            [[ $command != culprit ]] || command=$place
        elif [[ ${kinds[$place]-} == command ]]; then
            _culprit_offer_command "$index"
            return 0
        fi
    done

    if [[ $option ]]; then
        cur=${cur#=}
        _culprit_offer_for "$option"
    elif [[ $has_options && $cur == -* ]]; then
        [[ $command == culprit ]] || _culprit_offer_words "${options[$command]-}"
        _culprit_offer_words "${options[culprit]}"
    else
        _culprit_offer_for "$place"
    fi
    return 0
}

# git's completion adds no space of its own accord.
_git_culprit() {
    compopt +o nospace +o default +o bashdefault
    _culprit
}

complete -F _culprit culprit git-culprit
