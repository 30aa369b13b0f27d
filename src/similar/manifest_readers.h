/* The readers in the rows of manifests.c, and what they share. */
#pragma once

#include "similar/manifests.h"

typedef void ManifestReader(const Manifest *manifest, Declared *declared);

ManifestReader maven_declare, gradle_declare, gradle_catalog_declare;
ManifestReader autoconf_declare, pkg_config_declare, cmake_declare, meson_declare;
ManifestReader cargo_declare, npm_declare, go_declare;
ManifestReader requirements_declare, pyproject_declare, pipfile_declare;
ManifestReader setup_py_declare, setup_cfg_declare;

/* Takes something that names one dependency or more. */
typedef void NameFunc(Slice text, Declared *declared);

/* Calls @take with the capture of each match in @text, in which ^ and $ match at every line. */
void manifest_scan(Slice text, const char *pattern, NameFunc *take, Declared *declared);

/* The same, passing over comments that run from what matches @comment to the end of the line. */
void manifest_scan_code(const Manifest *manifest, const char *comment, const char *pattern,
                        NameFunc *take, Declared *declared);

/* A NameFunc for a name as it stands. */
void manifest_take_name(Slice name, Declared *declared);
