/* Mocha, through the events of its Runner. A test is named by its full title. */
'use strict';

const { harmless } = require('./folder.js');
const recorder = require('./recorder.js');

/**
 * @param {any} runnable a test or a hook
 * @returns {string}
 */
function nameOf(runnable) {
    return runnable.titlePath().map(title => title.trim()).join(' ').trim();
}

/** @param {import('events')} runner */
function attach(runner) {
    /** @type {{test: any, record: recorder.Test} | undefined} */
    let current;
    /** @type {string[]} the hooks that have failed since the last test began */
    let hooks = [];

    // Mocha gives a verdict before "after each" runs, so a test lasts until something else begins.
    const close = () => {
        const { test, record } = current ?? {};
        current = undefined;
        if (record)
            recorder.end(record);
        // One that is skipped or will be tried again has neither state.
        if (test?.state === 'passed')
            recorder.write(record, false);
        const failed = test?.state === 'failed' ? [record.name, ...hooks] : hooks;
        hooks = [];
        const frames = record?.frames ?? (failed.length ? recorder.takeUnclaimed() : undefined);
        for (const name of failed)
            recorder.write({ name: recorder.distinct(name), frames }, true);
    };

    const listeners = {
        'test': test => {
            close();
            if (!test.isPending())
                current = { test, record: recorder.begin(nameOf(test)) };
        },
        'hook': hook => {
            if (/^"(?:before|after) all"/.test(hook.title))
                close();
        },
        'hook end': hook => {
            if (hook.title.startsWith('"after all"'))
                recorder.takeUnclaimed();
        },
        'fail': runnable => {
            if (runnable.type === 'hook')
                hooks.push(nameOf(runnable));
        },
        'suite end': close,
        'end': close,
    };
    runner.once('start', harmless(() => {
        if (!recorder.start())
            return;
        for (const [event, listener] of Object.entries(listeners))
            runner.on(event, harmless(listener));
        runner.once('end', harmless(recorder.stop));
    }));
}

module.exports = { attach };
