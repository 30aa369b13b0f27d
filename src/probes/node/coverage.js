/*
 * Asks V8 which of the product's functions this thread has called. V8 has one set of counters for
 * a thread, and reading them resets them, so they cannot be shared with a coverage tool.
 */
'use strict';

const { Session } = require('inspector');
const { Script, productPath } = require('./frames.js');

/** @type {Session | undefined} */
let session;
let hasDebugger = false;

/** @type {Map<string, Script | undefined>} by V8's id; nothing for those of others */
const scripts = new Map();

/**
 * A session with its own thread answers at once.
 * @param {string} method
 * @param {object} [parameters]
 * @returns {any}
 */
function ask(method, parameters) {
    let failure, answer;
    session.post(method, parameters, (error, result) => [failure, answer] = [error, result]);
    if (failure)
        throw failure;
    return answer;
}

/** Starts to count, unless it has. V8 runs code more slowly from here on. */
function start() {
    if (session)
        return;
    session = new Session();
    session.connect();
    ask('Profiler.enable');
    ask('Profiler.startPreciseCoverage', { callCount: true, detailed: false });
}

/** While it counts, V8 frees no function that has run. */
function stop() {
    session?.disconnect();
    session = undefined;
    hasDebugger = false;
    scripts.clear();
}

/**
 * Only the debugger has the text of a script, whichever loader has transformed it.
 * @param {string} scriptId
 * @returns {string}
 */
function textOf(scriptId) {
    if (!hasDebugger) {
        ask('Debugger.enable');
        ask('Debugger.setBreakpointsActive', { active: false });
        hasDebugger = true;
    }
    return ask('Debugger.getScriptSource', { scriptId }).scriptSource;
}

/** @returns {Set<string>} the frames that were called since the last time */
function take() {
    const frames = new Set();
    if (!session)
        return frames;
    for (const { scriptId, url, functions } of ask('Profiler.takePreciseCoverage').result) {
        if (!scripts.has(scriptId))
            scripts.set(scriptId, productPath(url) && new Script(url, textOf(scriptId)));
        const script = scripts.get(scriptId);
        for (const { functionName, ranges: [range] } of script ? functions : []) {
            // V8 also has functions for the bodies of modules and classes.
            const isBody = functionName ? functionName.startsWith('<') : range.startOffset === 0;
            if (range.count && !isBody)
                frames.add(script.frameOf(range.startOffset, range.endOffset));
        }
    }
    frames.delete('');
    return frames;
}

module.exports = { start, stop, take };
