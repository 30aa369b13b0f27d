#include "spectrum/load.h"

#include "spectrum/stacks_file.h"

Spectrum *spectrum_load(const GPtrArray *inputs, const SpectrumProject *project G_GNUC_UNUSED,
                        Job *job, GError **error)
{
    g_autoptr(Spectrum) spectrum = spectrum_new();
    for (unsigned i = 0; i < inputs->len; i++)
        if (!stacks_file_read(spectrum, inputs->pdata[i], job, error))
            return NULL;
    return g_steal_pointer(&spectrum);
}
