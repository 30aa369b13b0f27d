/* What is done to a program that has just been started, before its first instruction. */
#pragma once

#include "tracer/binary.h"

/*
 * The kernel gives a traced program none of the rights of a set-user-ID file. If this is one, has
 * it start itself over, and tells so: it must then be left at once.
 */
bool startup_regain_rights(Thread *thread);

/* If it is an interpreter whose command has replaced the variable with its probe, adds that again.
 */
void startup_lend_probe(Thread *thread, const Binary *program);
