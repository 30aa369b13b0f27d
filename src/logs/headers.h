/* The kinds of header. Each takes its own off the record's message, or returns false. */
#pragma once

#include "logs/record.h"

/* In headers_stamped.c: what loggers write. */
bool take_stamped_header(Record *record);   /* log4j, syslog, journald, logcat, CI time stamps */
bool take_level_header(Record *record);     /* [INFO], WARNING:root: */
bool take_ids_before_stamp(Record *record); /* 4021:M 09 Mar 2024 14:02:11 */

/* In headers_tools.c: what one tool writes. */
bool take_actions_command(Record *record); /* ##[error], ::warning:: */
bool take_buildkit_step(Record *record);   /* #8 1.234 */
bool take_gitlab_section(Record *record);  /* section_end:1709992931:build */
bool take_glog_header(Record *record);     /* E0309 14:02:11.000123 4021 a.cc:12] */
bool take_logrus_header(Record *record);   /* ERRO[0008] */
bool take_logcat_tag(Record *record);      /* E/Tag( 4021): */
bool take_syslog_priority(Record *record); /* <11>, and RFC 5424 */
bool take_pod_prefix(Record *record);      /* [pod/web-1/web] */
bool take_job_prefix(Record *record);      /* gh run view --log, docker compose */

/* In headers_structured.c: lines that are all fields. */
bool take_json(Record *record);
bool take_logfmt(Record *record);

/* The level of a syslog priority, and of the one letter that glog and logcat use. */
Level level_of_priority(long priority);
Level level_of_letter(char letter);

/* How many bytes at the start of @text are digits. */
static inline size_t count_digits(Slice text)
{
    size_t count = 0;
    while (count < text.len && g_ascii_isdigit(text.data[count]))
        count++;
    return count;
}
