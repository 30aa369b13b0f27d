/*
 * The entry of the Node probe, which NODE_OPTIONS has every process and worker thread require.
 * It waits for a test runner to show itself, and loads the rest only then.
 *
 * A function of ours that called the tests would show in their stack traces. So the probe listens
 * only in places that return before any of the project's code runs.
 *
 * Any old Node must be able to parse this file and folder.js.
 */
'use strict';

const EventEmitter = require('events');
const Module = require('module');
const { harmless, recording, testAbove } = require('./folder.js');

/** Both Mocha and node:test make an emitter of their own before they run a test. */
function awaitEmitters() {
    const init = EventEmitter.init;
    const look = harmless(emitter => {
        const kind = emitter.constructor && emitter.constructor.name;
        if (kind === 'Runner' && emitter.runTests && emitter.hookUp)
            require('./mocha.js').attach(emitter);
        else if (kind === 'TestsStream')
            require('./node_test.js').attach();
    });
    EventEmitter.init = function(...args) {
        init.apply(this, args);
        look(this);
    };
}

/** Node asks for the search path of each CommonJS module that it is about to run. */
function awaitJest() {
    const searchPath = Module._nodeModulePaths;
    const attach = harmless(() => require('./jest.js').attach());
    let isAttached = false;
    Module._nodeModulePaths = function(folder) {
        if (!isAttached && String(folder).endsWith('/jest-runner/build')) {
            isAttached = true;
            attach();
        }
        return searchPath.call(this, folder);
    };
}

function main() {
    const loaded = Symbol.for('culprit.probe');
    if (!recording || process[loaded])
        return;
    Object.defineProperty(process, loaded, { value: true });

    const test = testAbove();
    if (test) {
        require('./recorder.js').join(test);
        return;
    }
    awaitEmitters();
    awaitJest();
    if (process.env.VITEST)
        require('./vitest.js').attach();
}

harmless(main)();
