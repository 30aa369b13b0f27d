/* The functions in the rows of analysis.c. Each group is in an analysis_*.c. */
#pragma once

#include "similar/analysis.h"

void code_measure(const Study *study);

void dependencies_measure(const Study *study);
void libraries_measure(const Study *study);

void permissions_measure(const Study *study);
bool permissions_reads(const char *path);

void layouts_measure(const Study *study);
bool layouts_reads(const char *path);

void quality_measure_fixed(const Study *study);
void quality_measure_length(const Study *study);
void quality_measure_comments(const Study *study);
