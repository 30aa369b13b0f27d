/* The recording's folder, through which the probe speaks to culprit and to its other processes. */
'use strict';

// Taken now, since tests replace these and change the environment.
const { existsSync, readFileSync, writeFileSync } = require('fs');
const recording = process.env.CULPRIT_RECORDING;
const root = process.env.CULPRIT_ROOT;
const timeout = Number(process.env.CULPRIT_TIMEOUT) || 0;

/**
 * Has culprit say something after the run, once for each topic.
 * @param {string} topic
 * @param {string} text
 */
function notice(topic, text) {
    try {
        writeFileSync(`${recording}/node-${topic}.notice`, `${text}\n`);
    } catch {
        // The process has outlived the recording, or may not write.
    }
}

/**
 * Keeps an error of the probe's from reaching the tests.
 * @param {(...args: any[]) => void} action
 * @returns {(...args: any[]) => void}
 */
function harmless(action) {
    return (...args) => {
        try {
            action(...args);
        } catch (error) {
            notice('error', `some JavaScript tests are missing: ${String(error).split('\n')[0]}`);
        }
    };
}

/**
 * How the names of the files begin that belong to a thread which runs tests.
 * @param {number} pid
 * @param {number} thread
 * @returns {string}
 */
function stemOf(pid, thread) {
    return `${recording}/node-${pid}-${thread}`;
}

/**
 * @param {number} pid
 * @returns {number} 0 if it cannot be told
 */
function parentOf(pid) {
    try {
        return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'latin1'))[1]);
    } catch {
        return 0;
    }
}

/** @returns {string | undefined} the stem of the process whose tests started this one, if any */
function testAbove() {
    for (let pid = process.pid; pid > 1; pid = parentOf(pid)) {
        if (existsSync(`${stemOf(pid, 0)}.pending`))
            return stemOf(pid, 0);
    }
    return undefined;
}

module.exports = { harmless, notice, recording, root, stemOf, testAbove, timeout };
