#include "tracer/open_episode.h"

OpenEpisode *open_episode_new(uint32_t number, Framework framework)
{
    OpenEpisode *episode = g_rc_box_new(OpenEpisode);
    *episode = (OpenEpisode){ number, framework, .seen = g_hash_table_new(NULL, NULL) };
    return episode;
}

OpenEpisode *open_episode_ref(OpenEpisode *episode)
{
    return g_rc_box_acquire(episode);
}

static void clear(void *episode)
{
    g_hash_table_unref(((OpenEpisode *)episode)->seen);
}

void open_episode_unref(OpenEpisode *episode)
{
    g_rc_box_release_full(episode, clear);
}
