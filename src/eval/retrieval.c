#include "eval/retrieval.h"

const unsigned retrieval_cutoffs[RETRIEVAL_CUTOFFS] = { 1, 3, 5, 10 };

/* Removes the names of @bug from @wanted, and returns how many there were. */
static unsigned take_names(GHashTable *wanted, const Bug *bug)
{
    unsigned count = bug->url && g_hash_table_remove(wanted, bug->url);
    return count + (bug->fix_commit && g_hash_table_remove(wanted, bug->fix_commit));
}

Retrieval retrieval_judge(const GPtrArray *matches, const GPtrArray *relevant)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < relevant->len; i++)
        g_hash_table_add(wanted, relevant->pdata[i]);
    double total = g_hash_table_size(wanted);

    /* An issue and the commit that fixed it are one find, and count once. */
    Retrieval result = { 0 };
    for (unsigned rank = 1; rank <= matches->len; rank++) {
        unsigned found = take_names(wanted, ((const Match *)matches->pdata[rank - 1])->bug);
        if (found && !result.first)
            result.first = rank;
        for (size_t i = 0; found && i < RETRIEVAL_CUTOFFS; i++) {
            if (rank <= retrieval_cutoffs[i]) {
                result.precision[i] += 1.0 / retrieval_cutoffs[i];
                result.recall[i] += found / total;
            }
        }
    }
    return result;
}
