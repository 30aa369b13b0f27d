/* A stretch of a process, such as one case, in which each function is recorded once. */
#pragma once

#include "binary/image.h"
#include "probes/native/layout.h"
#include "tracer/tracer.h"

/* It is reference counted. */
struct OpenEpisode {
    uint32_t number;
    Framework framework;
    const Function *marked; /* the one whose call began it, or NULL */
    GHashTable *seen;       /* the set of each Function that it has hit */
    unsigned jumps;
    unsigned hook_hits; /* of those that its framework keeps in the C library */
    bool is_over;       /* its framework is done with it, though the next has not begun */
};

OpenEpisode *open_episode_new(uint32_t number, Framework framework);
OpenEpisode *open_episode_ref(OpenEpisode *episode);
void open_episode_unref(OpenEpisode *episode);
