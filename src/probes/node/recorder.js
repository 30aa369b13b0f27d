/*
 * Gives the functions that were called to the tests that were running, and writes those tests, for
 * whichever runner has them. What is called between tests counts with the next.
 *
 * Of a thread's files, ".pending" lists its running tests as failed, in case it is killed, and
 * ".joined" gets the frames of the processes and threads that those tests start.
 */
'use strict';

const { appendFileSync, existsSync, readFileSync, renameSync, unlinkSync, writeFileSync } =
    require('fs');
const { isMainThread, threadId } = require('worker_threads');
const coverage = require('./coverage.js');
const { harmless, notice, stemOf } = require('./folder.js');
const { encode } = require('./frames.js');

const HEADER = '# culprit stacks 1\n# recorded hits\n';
const stem = stemOf(process.pid, threadId);

// A later process may get the same number.
const ownStem = `${stem}-${process.hrtime.bigint()}`;

/**
 * @typedef {object} Test
 * @property {string} name
 * @property {Set<string>} frames
 * @property {string} [file] where it was written, if it failed
 */

/** @type {Set<Test>} */
const running = new Set();
/** @type {Set<string>} */
let unclaimed = new Set();
/** @type {Map<string, number>} how often each name has failed */
const failedNames = new Map();
let failures = 0;
let hasPassed = false;
let isSetUp = false;
/** @type {{restart: (isRunning: boolean) => void} | undefined} */
let watchdog;

/**
 * @param {Test} test
 * @param {string} verdict
 * @returns {string}
 */
function format(test, verdict) {
    return [`test\t${verdict}\t${encode(test.name)}`, ...test.frames, ''].join('\n');
}

function writePending() {
    const tests = [...running].map(test => format(test, 'fail')).join('');
    writeFileSync(`${stem}.pending`, tests && HEADER + tests);
}

function announce() {
    writePending();
    watchdog?.restart(running.size > 0);
}

/** Gives what was called since the last time to every running test, or keeps it for the next. */
function sample() {
    const frames = coverage.take();
    if (existsSync(`${stem}.joined`)) {
        renameSync(`${stem}.joined`, `${stem}.read`);
        for (const frame of readFileSync(`${stem}.read`, 'utf8').split('\n').slice(0, -1))
            frames.add(frame);
    }
    for (const owner of running.size ? [...running].map(test => test.frames) : [unclaimed])
        frames.forEach(frame => owner.add(frame));
}

/** @returns {Set<string>} what was called outside any test, which no test will get by itself */
function takeUnclaimed() {
    sample();
    const frames = unclaimed;
    unclaimed = new Set();
    return frames;
}

/** Makes the pending file whole, for a thread that is about to end in the middle of a test. */
function saveRunning() {
    if (running.size) {
        sample();
        writePending();
    }
    if (running.size)
        renameSync(`${stem}.pending`, `${ownStem}.pending`);
    else if (existsSync(`${stem}.pending`))
        unlinkSync(`${stem}.pending`);
}

/**
 * Starts to count, once the tests are loaded. A compiler that ran later would be slowed.
 * @param {boolean} [hasV8Coverage] whether the runner reads V8's counters itself
 * @returns {boolean} whether tests can be recorded
 */
function start(hasV8Coverage) {
    if (hasV8Coverage || process.env.NODE_V8_COVERAGE) {
        notice('coverage',
               'JavaScript tests were not recorded, because V8\'s coverage was in use; run them ' +
                   'without c8 or --coverage, or with Istanbul as the provider');
        return false;
    }
    if (!isSetUp) {
        isSetUp = true;
        process.on('exit', harmless(saveRunning));
        if (isMainThread) {
            const onBusy = harmless(coverage.allowOptimizing);
            watchdog = require('./watchdog.js').start(onBusy, harmless(saveRunning));
        }
        writePending();
    }
    coverage.start();
    return true;
}

/** Stops counting until the next start(), so that the modules of a test file can be freed. */
function stop() {
    coverage.stop();
    unclaimed = new Set();
}

/**
 * @param {string} name
 * @param {Iterable<string>} [inherited] frames that it starts with
 * @returns {Test}
 */
function begin(name, inherited = []) {
    if (running.size) {
        sample();
        notice('concurrent',
               'some JavaScript tests ran at the same time in one thread, and each has the ' +
                   'functions that the others called meanwhile');
    }
    const test = { name, frames: new Set([...inherited, ...unclaimed]) };
    unclaimed = new Set();
    running.add(test);
    announce();
    return test;
}

/**
 * Gives a running test no more frames.
 * @param {Test} test
 */
function end(test) {
    sample();
    running.delete(test);
    announce();
}

/**
 * Forgets a test that was skipped before it could call anything.
 * @param {Test} test
 */
function cancel(test) {
    running.delete(test);
    test.frames.forEach(frame => unclaimed.add(frame));
    announce();
}

/**
 * A failure has a file of its own, which retract() can remove.
 * @param {Test} test
 * @param {boolean} hasFailed
 */
function write(test, hasFailed) {
    if (hasFailed) {
        test.file = `${ownStem}-${++failures}.stacks`;
        writeFileSync(test.file, HEADER + format(test, 'fail'));
    } else {
        appendFileSync(`${ownStem}.stacks`, (hasPassed ? '' : HEADER) + format(test, 'pass'));
        hasPassed = true;
    }
}

/**
 * Takes back a failure, for a test that is tried again.
 * @param {Test} test
 */
function retract(test) {
    if (test.file)
        unlinkSync(test.file);
}

/**
 * Numbers the failures that share a name, as culprit does when it reads Mocha's or Node's output.
 * @param {string} name
 * @returns {string}
 */
function distinct(name) {
    const count = (failedNames.get(name) ?? 0) + 1;
    failedNames.set(name, count);
    return count > 1 ? `${name} (${count})` : name;
}

/**
 * Counts all that this thread does with the test that started it.
 * @param {string} owner the stem of that test's thread
 */
function join(owner) {
    if (process.env.NODE_V8_COVERAGE)
        return;
    coverage.start(true);
    const report = () => {
        appendFileSync(`${owner}.joined`, [...coverage.take(true), ''].join('\n'));
    };
    process.on('exit', harmless(report));
}

module.exports = { begin, cancel, distinct, end, join, retract, start, stop, takeUnclaimed, write };
