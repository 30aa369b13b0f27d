#compdef culprit

# Sets specs, choices and operands to what may follow a place, such as "session open".
_culprit_tables() {
    specs=() choices=() operands=()
    case $1 in
    # Generated: zsh
    # End generated
    esac
}

_culprit_revisions() {
    local -a revisions expl
    revisions=(${(f)"$(git rev-parse --symbolic HEAD --branches --tags --remotes 2>/dev/null)"})
    compset -P '*..'
    _wanted revisions expl revision compadd -a revisions
}

_culprit_revisions_or_files() {
    _alternative 'revisions: :_culprit_revisions' 'files: :_files'
}

# Completes the words after the place $1. The other arguments are the options of the places before.
_culprit_from() {
    local curcontext=$curcontext state state_descr line
    local -A opt_args
    local -a specs choices operands
    _culprit_tables $1
    specs+=("${@:2}")

    (($#choices)) && operands=('(-): :->choice' '(-)*:: :->rest')
    _arguments -C -S $specs $operands && return
    case $state in
    choice) _describe -t commands command choices ;;
    rest) _culprit_from "${1:+$1 }$line[1]" $specs ;;
    *) return 1 ;;
    esac
}

_culprit_from ''
