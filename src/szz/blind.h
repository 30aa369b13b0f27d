/*
 * A commit's message without what it says of other commits, so that no claim enters a ranking. Both
 * drop quotations and trailers. Any thread.
 */
#pragma once

/* For counting words: each paragraph that has a hash or a Fixes: line goes whole. */
char *message_blind(const char *message);

/* For a reader, who needs the story: only each hash goes, with the subject that follows it. */
char *message_blind_phrases(const char *message);
