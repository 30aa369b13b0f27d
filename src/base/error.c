#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK(culprit, culprit_error)

bool error_set(GError **error, ErrorCode code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(CULPRIT_ERROR, (int)code, format, args));
    va_end(args);
    return false;
}

bool error_from_errno(GError **error, const char *format, ...)
{
    int number = errno;
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    return error_set(error, number == ENOENT ? ERROR_NOT_FOUND : ERROR_FAILED, "%s: %s", message,
                     g_strerror(number));
}

bool error_pass(GError **error, GError **cause)
{
    g_propagate_error(error, g_steal_pointer(cause));
    return false;
}

bool error_is(const GError *error, ErrorCode code)
{
    return g_error_matches(error, CULPRIT_ERROR, (int)code);
}
