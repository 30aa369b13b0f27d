/*
 * Asks V8 which of the product's functions this thread has called. V8 has one set of counters for
 * a thread, and reading them resets them, so they cannot be shared with a coverage tool.
 *
 * V8 can count in two ways. Counts of calls can be read again and again, but keep the optimizing
 * compiler off, which slows a hot loop many times. Flags leave it on, but are reset only by a walk
 * of the whole heap. So short tests get counts, and one that turns out long goes on with flags.
 */
'use strict';

const { Session } = require('inspector');
const { setFlagsFromString } = require('v8');
const { isMainThread } = require('worker_threads');
const { Script, productPath } = require('./frames.js');

const COMPILERS = parseInt(process.versions.node) >= 22 ? ['maglev', 'turbo'] : ['turbo'];

/** @type {Session | undefined} */
let session;
let hasDebugger = false;
let hasFlags = false;

// Whether V8 counts calls and none of our code is asking it, since allowOptimizing() may interrupt.
let canSwitch = false;

/** @type {Set<string>} the frames that were read and not yet taken */
let called = new Set();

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

/**
 * V8 would still optimize a function that it had chosen before it began to count, and the calls of
 * that function would then go uncounted. The filter is the whole process's, so one thread sets it.
 * @param {boolean} isAllowed
 */
function filterOptimizing(isAllowed) {
    for (const compiler of isMainThread ? COMPILERS : [])
        setFlagsFromString(`--${compiler}-filter=${isAllowed ? '*' : '-*'}`);
}

/** @param {boolean} wantsFlags */
function reset(wantsFlags) {
    // Reading flags makes V8 forget which functions there are, until it has been stopped.
    if (hasFlags)
        ask('Profiler.stopPreciseCoverage');
    filterOptimizing(wantsFlags);
    ask('Profiler.startPreciseCoverage', { callCount: !wantsFlags, detailed: false });
    hasFlags = wantsFlags;
}

/**
 * Starts to count, unless it has.
 * @param {boolean} [isReadOnce] whether take() will be called only at the end
 */
function start(isReadOnce = false) {
    if (session)
        return;
    session = new Session();
    session.connect();
    ask('Profiler.enable');
    reset(isReadOnce);
    canSwitch = !hasFlags;
}

/** While it counts, V8 frees no function that has run. */
function stop() {
    canSwitch = false;
    called = new Set();
    filterOptimizing(true);
    session?.disconnect();
    session = undefined;
    hasDebugger = hasFlags = false;
    scripts.clear();
}

/**
 * The debugger has the text of a script, whichever loader has transformed it.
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

function read() {
    for (const { scriptId, url, functions } of ask('Profiler.takePreciseCoverage').result) {
        if (!scripts.has(scriptId))
            scripts.set(scriptId, productPath(url) && new Script(url, () => textOf(scriptId)));
        const script = scripts.get(scriptId);
        for (const { functionName, ranges: [range] } of script ? functions : []) {
            // V8 also has functions for the bodies of modules and classes.
            const isBody = functionName ? functionName.startsWith('<') : range.startOffset === 0;
            if (range.count && !isBody)
                called.add(script.frameOf(range.startOffset, range.endOffset));
        }
    }
    called.delete('');
}

/** Lets V8 optimize until the next take(). */
function allowOptimizing() {
    if (!canSwitch)
        return;
    canSwitch = false;
    read();
    reset(true);
}

/**
 * @param {boolean} [isLast]
 * @returns {Set<string>} the frames that were called since the last time
 */
function take(isLast = false) {
    if (!session)
        return new Set();
    canSwitch = false;
    read();
    if (hasFlags && !isLast)
        reset(false);
    const frames = called;
    called = new Set();
    canSwitch = !hasFlags;
    return frames;
}

module.exports = { allowOptimizing, start, stop, take };
