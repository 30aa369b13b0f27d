/* The answers of "culprit log" and "culprit templates", as JSON and as documents. */
#pragma once

#include "logs/ranking.h"
#include "report/document.h"

json_t *log_ranking_to_json(const LogRanking *ranking, size_t top);

/* Adds to each candidate among the lines of @answer what src/tools/fit_logs.py needs. */
void log_ranking_add_features(const LogRanking *ranking, json_t *answer);

void log_ranking_describe(const json_t *answer, Document *document);

/* Takes a set with no passing log, and lists its @top most frequent templates. */
json_t *templates_to_json(const LogSet *set, size_t top);
void templates_describe(const json_t *answer, Document *document);
