/*
 * The text that V8 was probably given for a file. Only the debugger knows for certain, but turning
 * it on hashes every script of the process, which takes longer than most test files do.
 */
'use strict';

const { readFileSync } = require('fs');
const vm = require('vm');

// The start of a function, and that of an arrow function which may have no braces.
const HEAD = /^(?:(?:async|class|function)\b|(?:[gs]et |\*\s*)?[\w$#]*\s*\(|[\w$]+\s*=>)/;
const ARROW_HEAD = /^(?:async\s*)?(?:\([^()]*\)|[\w$]+)\s*=>/;

/** @type {Map<string, string>} by file name, what a runner last compiled */
const compiled = new Map();

/**
 * Notes what is compiled through the vm module from now on.
 * @param {(name: string) => unknown} isWanted
 */
function watchCompiler(isWanted) {
    const note = (text, options) => {
        const name = options?.filename;
        if (typeof name === 'string' && typeof text === 'string' && isWanted(name))
            compiled.set(name, text);
    };
    const optionsAt = { Script: 1, compileFunction: 2, runInContext: 2, runInThisContext: 1 };
    for (const [name, at] of Object.entries(optionsAt)) {
        vm[name] = new Proxy(vm[name], {
            apply(target, self, args) {
                note(args[0], args[at]);
                return Reflect.apply(target, self, args);
            },
            construct(target, args, kind) {
                note(args[0], args[at]);
                return Reflect.construct(target, args, kind);
            },
        });
    }
}

/**
 * @param {string} path
 * @returns {string | undefined}
 */
function readText(path) {
    try {
        return readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
    } catch {
        return undefined;
    }
}

/**
 * @param {string} path
 * @returns {string}
 */
function likelyText(path) {
    return compiled.get(path) ?? readText(path) ?? '';
}

/**
 * Tests the guess against the offsets that V8 gives a function.
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @returns {boolean}
 */
function hasFunctionAt(text, start, end) {
    if (end > text.length || /[\w$.]/.test(text[start - 1] ?? ''))
        return false;
    const code = text.slice(start, end);
    return HEAD.test(code) && (code.endsWith('}') || ARROW_HEAD.test(code));
}

module.exports = { hasFunctionAt, likelyText, readText, watchCompiler };
