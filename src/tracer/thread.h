/*
 * What can be done to one traced thread. A thread may be killed at any moment, so every call may
 * fail; its end is then reported as usual.
 */
#pragma once

#include "tracer/tracer.h"

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))

/* What marks the stop at a system call. */
#define SYSCALL_TRAP (SIGTRAP | 0x80)

/* Takes @space. It is freed with the last of its threads. */
Tracee *tracee_new(Tracer *tracer, pid_t pid, pid_t parent, Space *space);

/* For when its program is gone. */
void tracee_forget_tests(Tracee *tracee);

Thread *thread_new(Tracee *tracee, pid_t id);
void thread_free(Thread *thread);
Thread *thread_find(const Tracer *tracer, pid_t id);

/* Stops each running thread of @tracee at its next chance; it then reports. */
void tracee_interrupt(Tracee *tracee);

/* The signals in the row @field, such as "SigCgt", of the process's status. */
uint64_t tracee_signals(const Tracee *tracee, const char *field);

/* The rest is for a thread that is stopped. */

bool thread_read_registers(Thread *thread);
bool thread_write_registers(const Thread *thread);
uint64_t thread_mask(const Thread *thread);
void thread_set_mask(const Thread *thread, uint64_t mask);

/* It goes on, with its signal. */
void thread_resume(Thread *thread);

/* The same for one that was held. */
void thread_let_go(Thread *thread);

/*
 * Lets it run under @request until it stops with the signal @wanted. If anything else comes first,
 * that is left for the main loop, and the thread no longer counts as stopped.
 */
bool thread_run_until(Thread *thread, int request, int wanted);

/* Makes it call the kernel, and puts all back. False if that could not be done, or failed. */
bool thread_call(Thread *thread, long number, const uint64_t arguments[4]);

/* Has it wait again, if its stop has cut short a wait that nothing would have without a tracer. */
void thread_restart_wait(Thread *thread);
bool thread_was_interrupted(Thread *thread);
