# Completion for culprit in fish.

# The words before the cursor that are neither our options nor their values. A "--" marks where
# our options end.
function __culprit_operands
    set -l words (commandline -opc)[2..]
    set -l operands
    while set -q words[1]
        if test "$words[1]" = --
            set -a operands $words
            break
        else if contains -- $words[1] $__culprit_options_with_values
            set -e words[1]
        else if string match -qr -- '^-.' $words[1]
        else if contains -- "$operands" $__culprit_wrappers
            set -a operands -- $words
            break
        else
            set -a operands $words[1]
        end
        set -e words[1]
    end
    string join \n -- $operands
end

function __culprit_is_at
    set -l operands (__culprit_operands)
    test "$operands" = "$argv"
end

function __culprit_is_in
    set -l operands (__culprit_operands)
    string match -q -- (string join ' ' $argv '*') "$operands "
end

function __culprit_takes_options
    not contains -- -- (__culprit_operands)
    and begin
        not set -q argv[1]
        or __culprit_is_in $argv
    end
end

function __culprit_offer -a kind
    set -l token (commandline -ct | string replace -r -- '^--[^=]*=' '')
    switch $kind
        case folder
            __fish_complete_directories "$token" ''
        case 'revision*'
            set -l range (string match -r -- '.*\.\.' "$token")
            printf '%s\n' "$range"(git rev-parse --symbolic HEAD --branches --tags --remotes 2>/dev/null)
        case command
            set -l words (string escape -- (__culprit_operands)[3..]) "$token"
            complete -C "$words"
    end
end

complete -c culprit -f

# Generated: fish
# End generated
