/* Compares what two projects declare: the part that the analyses of manifests share. */
#pragma once

#include "similar/analysis.h"
#include "similar/declared.h"

/* Adds what @manifest declares, if it is of a kind that the function knows. */
typedef void (*DeclareFunc)(const Manifest *manifest, Declared *declared);

/*
 * The paper's equations 2 to 5. With X and Y the names that each report mentions and its project
 * declares, the value is |X ∩ Y| / min(|X|, |Y|).
 */
void overlap_measure_mentions(const Study *study, DeclareFunc declare);

/*
 * With X and Y all that the projects declare, |X ∩ Y| / sqrt(|X| |Y|). By the smaller set alone, a
 * project that needs only a test framework would be just like any other that has it.
 */
void overlap_measure_projects(const Study *study, DeclareFunc declare);
