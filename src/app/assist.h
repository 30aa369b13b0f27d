/* trace --assist: which model the command line and the environment name. */
#pragma once

#include "app/request.h"
#include "base/chat.h"

/* Sets *@chat, which is the caller's even after a failure, only if @request itself has --assist. */
bool assist_open_chat(const Request *request, Chat **chat, GError **error);
