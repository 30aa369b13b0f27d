#include "ui/outside.h"

bool outside_allows(const Bench *bench G_GNUC_UNUSED, Action action G_GNUC_UNUSED)
{
    return false;
}

void outside_act(Bench *bench G_GNUC_UNUSED, Action action G_GNUC_UNUSED)
{
}
