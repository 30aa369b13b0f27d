/* Streams the elements of an XML document. Text is skipped, and no external entity is read. */
#pragma once

#include "base/input.h"

typedef struct {
    /* @attributes is name, value, name, value... NULL; lent for the call. */
    void (*open)(const char *element, const char *const *attributes, void *data);
    void (*close)(const char *element, void *data);
} XmlHandlers;

bool xml_read(Input *input, const XmlHandlers *handlers, void *data, Job *job, GError **error);

/* The attribute's value, or "". */
const char *xml_attribute(const char *const *attributes, const char *name);
