/* Half of the similar bugs in the paper's study came from a library that both projects used. */
#include "similar/analyses.h"

#include "similar/manifests.h"
#include "similar/overlap.h"

void dependencies_measure(const Study *study)
{
    overlap_measure_mentions(study, manifest_declare_dependencies);
}

/* A commit's message seldom names a library, so this asks for no mention. */
void libraries_measure(const Study *study)
{
    overlap_measure_projects(study, manifest_declare_dependencies);
}
