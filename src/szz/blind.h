/* A commit's message without what it says of other commits, so that no claim enters a ranking. */
#pragma once

/* Drops quotations, each paragraph that has a hash or a Fixes: line, and trailers. Any thread. */
char *message_blind(const char *message);
