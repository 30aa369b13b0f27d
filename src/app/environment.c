#include "app/environment.h"

#include "base/text.h"

const char *environment_get(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

bool environment_get_secret(const char *name, const char **secret, GError **error)
{
    *secret = environment_get(name);

    /* A server drops the spaces, and what it echoed would then not be known for the secret. */
    return !*secret || (text_is_plain(*secret) && !strchr(*secret, ' ')) ||
           error_set(error, ERROR_USAGE,
                     "%s contains a space, a newline or another invalid character; set it again",
                     name);
}
