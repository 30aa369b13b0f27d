/*
 * Vitest, through the state of a worker, whose "current" is set as each test or suite begins and
 * ends. A test is "FILE > SUITE > TITLE", after the name of its project if it has one.
 */
'use strict';

const vm = require('vm');
const { harmless } = require('./folder.js');
const { productPath } = require('./frames.js');
const { watchCompiler } = require('./texts.js');

/**
 * @param {any} task
 * @returns {string}
 */
function nameOf(task) {
    const file = task.file ?? task;
    const titles = [];
    for (let part = task; part && part !== file; part = part.suite)
        titles.unshift(part.name);
    return (file.projectName ? `|${file.projectName}| ` : '') + [file.name, ...titles].join(' > ');
}

/**
 * @param {any} state
 * @returns {(previous: any, task: any) => void} what handles a change of the current task
 */
function listenerFor(state) {
    const recorder = require('./recorder.js');
    const { enabled, provider } = state.config.coverage ?? {};
    /** @type {Map<any, recorder.Test>} */
    const running = new Map();
    const seen = new WeakSet();
    return (previous, task) => {
        for (const [test, record] of running) {
            // Between two attempts, a test has failed but has no duration.
            if (test.result?.state !== 'skip' && test.result?.duration === undefined)
                continue;
            running.delete(test);
            recorder.end(record);
            if (test.result.state !== 'skip')
                recorder.write(record, test.result.state === 'fail');
        }

        // A suite fails by itself when one of its hooks does.
        if (previous?.tasks && previous.result?.errors?.length && !seen.has(previous)) {
            seen.add(previous);
            const frames = recorder.takeUnclaimed();
            if (frames.size)
                recorder.write({ name: nameOf(previous), frames }, true);
        }

        // A file has no tasks until it is loaded.
        if (!task || task.tasks?.length === 0 || !recorder.start(enabled && provider === 'v8'))
            return;
        if (!task.tasks && !seen.has(task)) {
            seen.add(task);
            running.set(task, recorder.begin(nameOf(task)));
        }
    };
}

const watched = new WeakSet();

const watch = harmless(global => {
    const state = global.__vitest_worker__;
    if (!state || watched.has(state))
        return;
    watched.add(state);
    const listener = harmless(listenerFor(state));
    let current = state.current;
    Object.defineProperty(state, 'current', {
        configurable: true,
        enumerable: true,
        get: () => current,
        set(task) {
            listener(current, task);
            current = task;
        },
    });
});

/** The state is there by the time that a test file is compiled, into a function to call later. */
function attach() {
    watchCompiler(productPath);
    const { runInContext, runInThisContext } = vm;
    vm.runInThisContext = (...args) => {
        watch(globalThis);
        return runInThisContext(...args);
    };
    vm.runInContext = (...args) => {
        watch(args[1] ?? {});
        return runInContext(...args);
    };
}

module.exports = { attach };
