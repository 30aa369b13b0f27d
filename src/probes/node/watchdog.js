/*
 * Ends a process whose test runs past --timeout. A thread of its own keeps the time, and the
 * inspector lets it interrupt even a loop that never yields. This file is also that thread's code.
 */
'use strict';

const { Worker, isMainThread, workerData } = require('worker_threads');

const KEY = 'culprit.overdue';
const GRACE_MS = 2000;

/**
 * @param {() => void} save is called in the main thread, before the process is killed
 * @returns {{restart: (isRunning: boolean) => void}}
 */
function start(save) {
    const { notice, timeout } = require('./folder.js');
    const kill = process.kill.bind(process, process.pid, 'SIGKILL');
    const overdue = () => {
        save();
        notice('timeout', 'killed a Node process whose test ran past --timeout');
        kill();
    };
    Object.defineProperty(process, Symbol.for(KEY), { value: overdue });

    // It changes with each test, and is odd while one runs.
    const turn = new Int32Array(new SharedArrayBuffer(4));
    new Worker(__filename, { env: {}, execArgv: [], workerData: { turn, timeout } }).unref();
    return {
        restart(isRunning) {
            Atomics.store(turn, 0, (turn[0] | 1) + 1 + Number(isRunning));
            Atomics.notify(turn, 0);
        }
    };
}

/** @param {{turn: Int32Array, timeout: number}} shared */
function watch({ turn, timeout }) {
    for (;;) {
        const now = Atomics.load(turn, 0);
        if (Atomics.wait(turn, 0, now, now & 1 ? timeout * 1000 : Infinity) === 'timed-out')
            break;
    }
    const session = new (require('inspector').Session)();
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: `process[Symbol.for('${KEY}')]()` });

    // A thread that waits in a system call is not interrupted.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, GRACE_MS);
    process.kill(process.pid, 'SIGKILL');
}

if (isMainThread)
    module.exports = { start };
else
    watch(workerData);
