/* Streams an XML document through Expat. No external entity is read. Safe from any thread. */
#pragma once

#include "base/input.h"

typedef struct {
    /* @attributes is name, value, name, value... NULL; lent for the call. */
    void (*open)(const char *element, const char *const *attributes, void *data);
    void (*close)(const char *element, void *data); /* may be NULL */
    void (*text)(Slice piece, void *data);          /* may be NULL; one text may come in pieces */
} XmlHandlers;

bool xml_read(Input *input, const XmlHandlers *handlers, void *data, Job *job, GError **error);

/* For UTF-8 in memory. At the first mistake it stops and gives false; what came before counts. */
bool xml_walk(Slice text, const XmlHandlers *handlers, void *data);

/* The attribute's value, or "". A @name such as ":id" matches under any namespace's prefix. */
const char *xml_attribute(const char *const *attributes, const char *name);
