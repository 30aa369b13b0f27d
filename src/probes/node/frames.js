/* Turns a function of a script that V8 ran into a frame of the product, through any source map. */
'use strict';

const { SourceMap } = require('module');
const { dirname, resolve } = require('path');
const { fileURLToPath } = require('url');
const { root } = require('./folder.js');
const { Lines, nameAt } = require('./names.js');
const { hasFunctionAt, likelyText, readText } = require('./texts.js');

const FOREIGN_FOLDER = /(?:^|\/)(?:node_modules|\.yarn|tests?|specs?|__tests__|__mocks__)\//;
const FOREIGN_FILE = /(?:^|\/)(?:test-[^/]*|tests?|[^/]*[-._](?:test|spec)|\.pnp[^/]*)\.\w+$/;

// What Jest and Vitest put before a module's first line, after its map was made.
const WRAPPER = /^\(\{"Object\.<anonymous>":function\(.*?\)\{|^'use strict';async \(.*?\)=>\{\{/;

// What esbuild wraps a function in. The call has the mapping that the function would have had.
const KEEP_NAME = '__name(';

/**
 * @param {string} text
 * @returns {string} as the stacks file has it
 */
function encode(text) {
    return text.replace(/[%;\x00-\x1f\x7f]|^ | $/g,
                        mark => `%${mark.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/**
 * @param {string} address a path or a URL
 * @returns {string}
 */
function pathOf(address) {
    return address.startsWith('file:///') ? fileURLToPath(address) : address;
}

/**
 * @param {string} address a path or a URL
 * @returns {string | undefined} its path from the root, if it is a file of the product
 */
function productPath(address) {
    const path = pathOf(address);
    if (!path.startsWith(`${root}/`))
        return undefined;
    const inner = path.slice(root.length + 1);
    return FOREIGN_FOLDER.test(inner) || FOREIGN_FILE.test(inner) ? undefined : inner;
}

/**
 * @param {string} path a script's
 * @param {string} text what V8 was given
 * @returns {SourceMap | undefined} whose sources are absolute paths; none if it cannot be read
 */
function readMap(path, text) {
    const comment = text.slice(Math.max(0, text.lastIndexOf('//# sourceMappingURL=')));
    const address = /^\/\/# sourceMappingURL=(.+)/.exec(comment)?.[1].trim();
    if (!address)
        return undefined;
    try {
        const isInline = address.startsWith('data:');
        const home = isInline ? path : resolve(dirname(path), decodeURI(address));
        const json = isInline ? Buffer.from(address.slice(address.indexOf(',') + 1), 'base64')
                              : readText(home);
        const { mappings, sourceRoot, sources } = JSON.parse(String(json));
        const folder = resolve(dirname(home), pathOf(sourceRoot ?? ''));
        const paths = sources.map(source => resolve(folder, pathOf(source ?? path)));
        return new SourceMap({ version: 3, mappings, names: [], sources: paths });
    } catch {
        return undefined;
    }
}

/** @type {Map<string, Lines | undefined>} by path */
const originals = new Map();

/**
 * @param {string} path
 * @returns {Lines | undefined}
 */
function original(path) {
    if (!originals.has(path)) {
        const text = readText(path);
        originals.set(path, text === undefined ? undefined : new Lines(text));
    }
    return originals.get(path);
}

/**
 * @param {string} path
 * @param {string | undefined} name
 * @returns {string} empty for no frame
 */
function frame(path, name) {
    // Istanbul adds a function to each file that it counts in.
    if (!name || /^cov_[a-z\d]{8,}$/.test(name))
        return '';
    return `${encode(path).replace(/^#|:/g, encodeURIComponent)}:${name}`;
}

/** A script, as V8 compiled it. */
class Script {
    /**
     * @param {string} url
     * @param {() => string} certainText is called only if the likely text proves wrong
     */
    constructor(url, certainText) {
        this.path = pathOf(url);
        this.certainText = certainText;
        this.read(likelyText(this.path));
    }

    /** @param {string} text */
    read(text) {
        this.text = text;
        this.wrapper = WRAPPER.exec(text)?.[0].length ?? 0;
        this.lines = new Lines(text.slice(this.wrapper));
        this.map = readMap(this.path, text);
        /** @type {Map<number, string>} by a function's start */
        this.frames = new Map();
    }

    /**
     * @param {number} start
     * @param {number} end
     * @returns {string} the frame of the function between these offsets; empty if it has none
     */
    frameOf(start, end) {
        if (this.frames.has(start))
            return this.frames.get(start);
        if (this.certainText && !hasFunctionAt(this.text, start, end)) {
            this.read(this.certainText());
            this.certainText = undefined;
        }
        this.frames.set(start, this.find(start - this.wrapper, end - this.wrapper));
        return this.frames.get(start);
    }

    /**
     * @param {number} start
     * @param {number} end
     * @returns {string}
     */
    find(start, end) {
        if (start < 0)
            return '';
        const { line, column } = this.lines.placeOf(start);
        if (!this.map)
            return frame(productPath(this.path), nameAt(this.lines, line, column));

        // The helpers that a compiler adds have no mapping in their heads.
        const head = this.lines.text.slice(start, end).search(/[{\n]|=>|$/);
        const isKept = this.lines.text.endsWith(KEEP_NAME, start);
        for (let at = column - (isKept ? KEEP_NAME.length : 0); at <= column + head; at++) {
            const entry = this.map.findEntry(line, at);
            if (entry.generatedLine !== line || entry.generatedColumn !== at)
                continue;
            const path = productPath(entry.originalSource ?? '');
            const source = path && original(entry.originalSource);
            return source ? frame(path, nameAt(source, entry.originalLine, entry.originalColumn))
                          : '';
        }
        return '';
    }
}

module.exports = { Script, encode, productPath };
