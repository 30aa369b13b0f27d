/*
 * Names the function at a place in JavaScript or TypeScript source as culprit's outlines do: after
 * "function", by what it is assigned to, or as a method. V8's own names will not serve, since
 * compilers change them. A function without a name is a part of the named one around it.
 */
'use strict';

const NAME = String.raw`[\p{ID_Start}_$][\p{ID_Continue}$]*`;
const GENERICS = String.raw`(?:<[^(){};]*(?:\{[^{}]*\}[^(){};]*)*>\s*)?`;
const WORD = new RegExp(NAME, 'gu');
const AFTER_FUNCTION = new RegExp(String.raw`\s*\*?\s*(${NAME})`, 'uy');
const ASSIGNMENT = /\s*(?:\??:(?:[^=;,{}\n]|=>|,(?=[^=;\n]*>))+?=(?![=>])|=(?![=>])|:)\s*/y;
const VALUE = new RegExp(
    String.raw`(?:async\b\s*)?(?:function\b\s*\*?\s*(${NAME})?|${NAME}\s*=>|${GENERICS}(\())`,
    'uy');
const PARAMETERS = new RegExp(String.raw`\s*${GENERICS}\(`, 'y');
const ARROW = /\s*(?::(?:[^;={}]|\{[^{}]*\})+)?=>/y;
const BODY = /\s*(?::[^;{})]*)?\{/y;
const MODIFIERS = /[\w\s*#$]*/y;
const KEYWORDS = new Set('async await case catch for if return switch while with'.split(' '));
const MOST_HEAD_CHARACTERS = 4000;

/**
 * @param {RegExp} pattern a sticky one
 * @param {string} text
 * @param {number} at
 * @returns {RegExpExecArray | null}
 */
function matchAt(pattern, text, at) {
    pattern.lastIndex = at;
    return pattern.exec(text);
}

/**
 * Whether the parentheses that are open at a place are followed by a pattern.
 * @param {string} text
 * @param {number} at
 * @param {RegExp} pattern
 * @returns {boolean}
 */
function closesBefore(text, at, pattern) {
    const end = Math.min(text.length, at + MOST_HEAD_CHARACTERS);
    for (let depth = 1; at < end; at++) {
        if (text[at] === '(')
            depth++;
        else if (text[at] === ')' && --depth === 0)
            return matchAt(pattern, text, at + 1) !== null;
    }
    return false;
}

/**
 * @param {string} text
 * @param {string} word
 * @param {number} at where the word is
 * @returns {{name: string, end: number} | undefined} the function whose head this word begins,
 *     and where the type that it is declared with ends
 */
function headAt(text, word, at) {
    const end = at + word.length;
    if (word === 'function') {
        const name = matchAt(AFTER_FUNCTION, text, end)?.[1];
        return name ? { name, end } : undefined;
    }
    if (matchAt(ASSIGNMENT, text, end)) {
        const value = matchAt(VALUE, text, ASSIGNMENT.lastIndex);
        if (value && (!value[2] || closesBefore(text, VALUE.lastIndex, ARROW)))
            return { name: value[1] ?? word, end: value.index };
    }
    const isMethod = !KEYWORDS.has(word) && text[at - 1] !== '.' &&
        matchAt(PARAMETERS, text, end) && closesBefore(text, PARAMETERS.lastIndex, BODY);
    return isMethod ? { name: word, end } : undefined;
}

/** A text, by its lines. Lines and columns count from 0. */
class Lines {
    /** @param {string} text */
    constructor(text) {
        this.text = text;
        this.starts = [0];
        for (const end of text.matchAll(/\r\n?|[\n\u2028\u2029]/g))
            this.starts.push(end.index + end[0].length);
    }

    /**
     * @param {number} offset
     * @returns {{line: number, column: number}}
     */
    placeOf(offset) {
        let low = 0;
        for (let high = this.starts.length; high - low > 1;) {
            const middle = (low + high) >> 1;
            if (this.starts[middle] <= offset)
                low = middle;
            else
                high = middle;
        }
        return { line: low, column: offset - this.starts[low] };
    }

    /**
     * @param {number} line
     * @returns {string}
     */
    at(line) {
        return line < this.starts.length ? this.text.slice(this.starts[line], this.starts[line + 1])
                                         : '';
    }
}

/**
 * The function with a head on a line: the last that begins by a column, or else the next.
 * @param {Lines} source
 * @param {number} line
 * @param {number} column
 * @returns {string | undefined}
 */
function nameOnLine(source, line, column) {
    const text = source.at(line);
    // Modifiers stand between the start of a function and its name.
    const last = column + matchAt(MODIFIERS, text, Math.min(column, text.length))[0].length;
    const from = Math.max(0, column - MOST_HEAD_CHARACTERS);
    let found;
    for (const word of text.slice(from, column + MOST_HEAD_CHARACTERS).matchAll(WORD)) {
        const at = from + word.index;
        if (found && at > last)
            break;
        if (!found || source.starts[line] + at >= found.end)
            found = headAt(source.text, word[0], source.starts[line] + at) ?? found;
    }
    return found?.name;
}

/**
 * @param {Lines} source
 * @param {number} line
 * @param {number} column where a function begins
 * @returns {string | undefined} nothing if no function is written there
 */
function nameAt(source, line, column) {
    let name = nameOnLine(source, line, column);
    let indent = source.at(line).search(/\S/);
    for (let above = line - 1; !name && above >= 0 && indent > 0; above--) {
        const text = source.at(above);
        const depth = text.search(/\S/);
        // A line that starts with a bracket goes on from one that is indented alike.
        if (depth < 0 || depth >= indent || /^\s*(?:[)}{>*]|\/[/*])/.test(text))
            continue;
        indent = depth;
        name = nameOnLine(source, above, 0);
    }
    if (!name && /=>|\bfunction\b/.test(source.at(line)))
        return '(anonymous)';
    return name;
}

module.exports = { Lines, nameAt };
