/* One row that stands for a whole log, and shows where its suspicious lines lie. */
#pragma once

#include "logs/ranking.h"
#include "ui/terminal/row.h"

#define OVERVIEW_PARTS 1024

typedef struct {
    uint8_t heat[OVERVIEW_PARTS];
    uint32_t lines;
} Overview;

void overview_fill(Overview *overview, const LogRanking *ranking, const Log *log);

/* Takes @cells cells, and marks the one that holds @line, from 0. */
void overview_format(const Overview *overview, uint32_t line, size_t cells, Row *out);
