/* Finds secrets by their look, or by the name that they stand under. One thread at a time. */
#pragma once

#include "base/secret_spans.h"

typedef struct SecretShapes SecretShapes;

SecretShapes *secret_shapes_new(void);
void secret_shapes_free(SecretShapes *shapes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SecretShapes, secret_shapes_free)

/* Adds the places in @line to @spans, unmerged. Colour codes hide nothing from it. */
void secret_shapes_find(SecretShapes *shapes, Slice line, GArray *spans);

/* Whether @value is one, as the whole of what an option or a variable called @name is given. */
bool secret_shapes_is_argument(Slice name, Slice value);
