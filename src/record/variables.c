#include "record/variables.h"

#include "base/pattern.h"
#include "base/secrets.h"

#define MOST_SHOWN_BYTES 200

static const char harmless_names[] =
    "^(?:TZ|LANG|LANGUAGE|LC_[A-Z]+|CI|NO_COLOR|SOURCE_DATE_EPOCH"
    "|CC|CXX|CPP|FC|LD|AR|(?:C|CXX|CPP|F|LD)FLAGS|LIBS|CMAKE_(?:BUILD_TYPE|GENERATOR)"
    "|(?:A|UB|T|L|M)SAN_OPTIONS|MALLOC_(?:CHECK|PERTURB)_|(?:OMP|MKL|OPENBLAS)_NUM_THREADS"
    "|PYTHON(?:HASHSEED|WARNINGS|OPTIMIZE|UTF8|IOENCODING|DEVMODE|_GIL)|TOXENV|PYENV_VERSION"
    "|NODE_ENV|GO(?:OS|ARCH|FLAGS|MAXPROCS|DEBUG|TOOLCHAIN|EXPERIMENT)|CGO_ENABLED"
    "|RUSTFLAGS|RUSTUP_TOOLCHAIN|RUST_(?:BACKTRACE|TEST_THREADS|MIN_STACK))$";

/* What differs from one shell, window, login or CI job to the next, and culprit's own. */
static const char fleeting_names[] =
    "^(?:_|SHLVL|PWD|OLDPWD|PS\\d|PROMPT_COMMAND|HIST\\w+|COLUMNS|LINES|LS_COLORS|MAIL|RANDOM"
    "|TERM|TERMCAP|COLORTERM|COLORFGBG|STY|WINDOW|WINDOWID|DISPLAY|XAUTHORITY|GPG_TTY"
    "|HOSTNAME|MOTD_SHOWN|SESSION_MANAGER|DESKTOP_STARTUP_ID|SECURITYSESSIONID|KRB5CCNAME"
    "|INVOCATION_ID|JOURNAL_STREAM|MANAGERPID|SYSTEMD_EXEC_PID|MAKELEVEL|MAKE_TERM(?:OUT|ERR)"
    "|(?:SSH|SUDO|TERM|TMUX|ZELLIJ|VTE|KITTY|ALACRITTY|WEZTERM|KONSOLE|ITERM|WT|WSL|VSCODE|NVIM"
    "|GNOME|GIO|DBUS|WAYLAND|DIRENV|STARSHIP|ATUIN|CULPRIT"
    "|GITHUB|ACTIONS|RUNNER|GITLAB|CIRCLE|BUILDKITE|TRAVIS|BITBUCKET|DRONE|JENKINS|HUDSON|TEAMCITY"
    ")(?:_\\w*)?|CI_\\w+|XDG_(?:SESSION_\\w+|SEAT\\w*|VTNR|ACTIVATION_TOKEN)"
    "|BUILD_(?:ID|NUMBER|TAG|URL|DISPLAY_NAME|BUILD\\w+|SOURCE\\w+)|RUN_\\w*DISPLAY_URL"
    "|EXECUTOR_NUMBER|NODE_NAME|GIT_(?:PREVIOUS_\\w*)?COMMIT|GIT_BRANCH)$";

/* Even compiler flags can carry a token. */
static bool can_be_shown(SecretMasker *masker, const char *value)
{
    if (strlen(value) > MOST_SHOWN_BYTES || !g_utf8_validate(value, -1, NULL))
        return false;
    g_autofree char *masked = secret_masker_quote(masker, value);
    return g_str_equal(masked, value);
}

void variables_note(char *const *environment, const FactKey *key, Surroundings *surroundings)
{
    g_autoptr(Pattern) harmless = pattern_builtin(harmless_names);
    g_autoptr(Pattern) fleeting = pattern_builtin(fleeting_names);
    g_autoptr(SecretMasker) masker = secret_masker_new();
    for (char *const *entry = environment; *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (!equals)
            continue;

        g_autofree char *name = g_strndup(*entry, (size_t)(equals - *entry));
        const char *value = equals + 1;
        if (pattern_find(fleeting, slice_of(name), 0))
            continue;
        if (pattern_find(harmless, slice_of(name), 0) && can_be_shown(masker, value)) {
            surroundings_add(surroundings, FACT_VARIABLE, name, value);
        } else {
            g_autofree char *digest = fact_digest(key, name, slice_of(value));
            surroundings_add(surroundings, FACT_HIDDEN_VARIABLE, name, digest);
        }
    }
}
