/*
 * node:test. Its reporters hear of a test too late, and in another process. But each test is an
 * async resource, which gets a "startTime" before its hooks run and is "finished" after them.
 *
 * A test is "SUITE > TITLE". One with subtests is a suite: they start with what it has called.
 */
'use strict';

const { createHook } = require('async_hooks');
const { harmless } = require('./folder.js');

/** @type {typeof import('./recorder.js')} */
let recorder;
let isAttached = false;

/**
 * @typedef {object} Progress
 * @property {import('./recorder.js').Test} [record] while it runs and no subtest does
 * @property {Set<string>} frames what it has called itself, and its parents before it
 * @property {number} active how many of its subtests are running
 */

/** @type {WeakMap<object, Progress>} */
const begun = new WeakMap();

/**
 * @param {any} test
 * @returns {string}
 */
function nameOf(test) {
    const titles = [];
    for (let part = test; part.parent; part = part.parent)
        titles.unshift(part.name);
    return titles.join(' > ');
}

/**
 * @param {any} test
 * @returns {boolean} false for the root, a hook, and a file that another process runs
 */
function isOwn(test) {
    return Boolean(test.parent) && ['Test', 'Suite'].includes(test.constructor.name);
}

/**
 * @param {any} test
 * @param {Progress} progress
 */
function resume(test, progress) {
    progress.record = recorder.begin(nameOf(test), progress.frames);
    progress.frames = progress.record.frames;
}

/** @param {Progress} progress */
function pause(progress) {
    if (progress.record)
        recorder.end(progress.record);
    progress.record = undefined;
}

/** @param {any} test */
function onStart(test) {
    if (!isOwn(test) || test.skipped || begun.has(test))
        return;
    recorder ??= require('./recorder.js');
    if (!recorder.start())
        return;

    const parent = begun.get(test.parent);
    if (parent) {
        pause(parent);
        parent.active++;
    }
    const progress = { frames: new Set(parent?.frames), active: 0 };
    begun.set(test, progress);
    resume(test, progress);
}

/**
 * @param {any} test
 * @returns {boolean} whether the output lists it as a test that passed or failed
 */
function isListed(test) {
    if (test.skipped || test.isTodo)
        return false;
    if (!test.subtests.length)
        return !test.passed || test.constructor.name === 'Test';
    return !test.passed && test.error?.failureType !== 'subtestsFailed' &&
        !test.subtests.some(subtest => subtest.error?.failureType === 'cancelledByParent');
}

/** @param {any} test */
function onFinish(test) {
    const parent = begun.get(test.parent);
    // One that never began was cancelled by what its parent did, as when a hook fails.
    const progress = begun.get(test) ?? parent;
    if (!isOwn(test) || !progress)
        return;
    if (progress !== parent || !test.passed)
        pause(progress);
    if (isListed(test)) {
        const name = test.passed ? nameOf(test) : recorder.distinct(nameOf(test));
        recorder.write({ name, frames: progress.frames }, !test.passed);
    }

    // A suite runs no code between its tests.
    const isLast = parent && progress !== parent && --parent.active === 0;
    if (isLast && test.parent.constructor.name === 'Test' && !test.parent.finished)
        resume(test.parent, parent);
}

/**
 * Calls a listener when a property of a test gets a true value.
 * @param {object} prototype
 * @param {string} name
 * @param {(test: any) => void} listener
 */
function watch(prototype, name, listener) {
    const values = new WeakMap();
    Object.defineProperty(prototype, name, {
        configurable: true,
        get() {
            return values.get(this);
        },
        set(value) {
            const isNew = value && !values.get(this);
            values.set(this, value);
            if (isNew)
                listener(this);
        },
    });
}

/** The first test that is made leads to the class of them all. */
function attach() {
    if (isAttached)
        return;
    isAttached = true;
    const init = harmless((id, type, trigger, resource) => {
        if (type !== 'Test')
            return;
        hook.disable();
        let prototype = resource;
        while (!Object.hasOwn(prototype, 'finalize'))
            prototype = Object.getPrototypeOf(prototype);
        watch(prototype, 'startTime', harmless(onStart));
        watch(prototype, 'finished', harmless(onFinish));
    });
    const hook = createHook({ init }).enable();
}

module.exports = { attach };
