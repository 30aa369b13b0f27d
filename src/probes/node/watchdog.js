/*
 * Tells the main thread when a test has computed for a while, and ends the process when one runs
 * past --timeout. A thread of its own keeps the time, and the inspector lets it interrupt even a
 * loop that never yields. This file is also that thread's code.
 */
'use strict';

const { Worker, isMainThread, workerData } = require('worker_threads');

const KEY = 'culprit.watchdog';
const TICK_MS = 50;
const BUSY_MS = 150;
const GRACE_MS = 2000;

/**
 * Both functions are called in the main thread, in the middle of whatever it is doing.
 * @param {() => void} onBusy
 * @param {() => void} save is called before the process is killed
 * @returns {{restart: (isRunning: boolean) => void}}
 */
function start(onBusy, save) {
    const { harmless, notice, timeout } = require('./folder.js');
    const kill = process.kill.bind(process, process.pid, 'SIGKILL');
    const onOverdue = () => {
        save();
        notice('timeout', 'killed a Node process whose test ran past --timeout');
        kill();
    };
    Object.defineProperty(process, Symbol.for(KEY), { value: { onBusy, onOverdue } });

    // It changes with each test, and is odd while one runs.
    const turn = new Int32Array(new SharedArrayBuffer(4));
    const apart = { env: {}, execArgv: [], stdout: true, stderr: true };
    const worker = new Worker(__filename, { ...apart, workerData: { turn, timeout } });
    worker.on('error', harmless(error => { throw error; })).unref();
    return {
        restart(isRunning) {
            Atomics.store(turn, 0, (turn[0] | 1) + 1 + Number(isRunning));
            Atomics.notify(turn, 0);
        }
    };
}

/** @param {'onBusy' | 'onOverdue'} name */
function interrupt(name) {
    const session = new (require('inspector').Session)();
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: `process[Symbol.for('${KEY}')].${name}()` });
    session.disconnect();
}

/**
 * Waits for the running test to end.
 * @param {Int32Array} turn
 * @param {number} now its value during that test
 * @param {number} timeout in seconds, or 0
 * @returns {boolean} false if the time ran out
 */
function awaitEnd(turn, now, timeout) {
    const due = timeout ? Date.now() + timeout * 1000 : Infinity;
    const usage = process.cpuUsage();
    let isBusy = false;
    while (Atomics.wait(turn, 0, now, isBusy ? due - Date.now() : TICK_MS) === 'timed-out') {
        if (Date.now() >= due)
            return false;
        if (!isBusy && process.cpuUsage(usage).user > BUSY_MS * 1000) {
            isBusy = true;
            interrupt('onBusy');
        }
    }
    return true;
}

/** @param {{turn: Int32Array, timeout: number}} shared */
function watch({ turn, timeout }) {
    for (;;) {
        const now = Atomics.load(turn, 0);
        if (!(now & 1))
            Atomics.wait(turn, 0, now);
        else if (!awaitEnd(turn, now, timeout))
            break;
    }
    interrupt('onOverdue');

    // A thread that waits in a system call is not interrupted.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, GRACE_MS);
    process.kill(process.pid, 'SIGKILL');
}

if (isMainThread)
    module.exports = { start };
else
    watch(workerData);
