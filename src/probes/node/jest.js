/* Jest, through the events that jest-circus gives the environment: "FILE › SUITE › TITLE". */
'use strict';

const Module = require('module');
const { basename, dirname, relative } = require('path');
const { harmless } = require('./folder.js');
const { productPath } = require('./frames.js');
const { watchCompiler } = require('./texts.js');

/**
 * @param {string} file
 * @param {any} test
 * @returns {string}
 */
function nameOf(file, test) {
    const titles = [];
    for (let part = test; part.parent; part = part.parent)
        titles.unshift(part.name);
    return [file, ...titles].join(' › ');
}

/**
 * @param {string} file
 * @param {boolean} hasV8Coverage
 * @returns {(event: any) => void} what handles the events of one test file
 */
function listenerFor(file, hasV8Coverage) {
    const recorder = require('./recorder.js');
    /** @type {Map<object, recorder.Test>} each test's last attempt */
    const records = new Map();
    let isRecording = false;
    return ({ name, test, hook }) => {
        if (name === 'run_start')
            isRecording = recorder.start(hasV8Coverage);
        if (!isRecording)
            return;

        if (name === 'test_start' && test.mode !== 'skip' && test.mode !== 'todo') {
            if (records.has(test))
                recorder.retract(records.get(test));
            records.set(test, recorder.begin(nameOf(file, test)));
        } else if (name === 'test_skip' && records.has(test)) {
            recorder.cancel(records.get(test));
        } else if (name === 'test_done' && records.has(test)) {
            recorder.end(records.get(test));
            recorder.write(records.get(test), test.errors.length > 0);
        } else if (name === 'hook_success' && hook.type === 'afterAll') {
            recorder.takeUnclaimed();
        } else if (name === 'run_finish') {
            recorder.stop();
        }
    };
}

const listen = harmless((globalConfig, config, environment, path) => {
    const hasV8Coverage = globalConfig.collectCoverage && globalConfig.coverageProvider === 'v8';
    // As Jest prints it, which is with "./" for a file at the top.
    const file = `${dirname(relative(config.cwd, path))}/${basename(path)}`;
    const listener = harmless(listenerFor(file, hasV8Coverage));
    const own = environment.handleTestEvent;
    environment.handleTestEvent = function(event, state) {
        listener(event);
        return own?.call(this, event, state);
    };
});

/** Jest loads the tests and the product by itself, so they never pass through Module._load. */
function attach() {
    watchCompiler(productPath);
    const load = Module._load;
    Module._load = function(request, ...rest) {
        const loaded = load.call(this, request, ...rest);
        if (!/\/jest-circus\/(?:build\/)?runner\.js$/.test(request))
            return loaded;
        return (globalConfig, config, environment, runtime, path, ...others) => {
            listen(globalConfig, config, environment, path);
            const run = loaded.default ?? loaded;
            return run(globalConfig, config, environment, runtime, path, ...others);
        };
    };
}

module.exports = { attach };
