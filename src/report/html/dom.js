// The data of the page, as matrix.rs writes it, and the making of elements. Users' text only ever becomes text nodes.
"use strict";
/* exported data, byId, all, element, breakable, counted */

/** @typedef {{text: string, place: string | null}} Line */
/** @typedef {{state: string, text: string, sentence: string, key: string | null, change: [string, Line] | null}} Verdict */
/** @typedef {{name: string, place: string, taints: [number, string | null][], labels: Record<string, string>, unknown: string[]}} Pool */
/**
 * @typedef {{name: string, place: string, problem: string | null, guess: boolean, changed: boolean, removed: string[],
 *   list: Line, assumes: string[], tolerations: [Line, number[]][], cells: number[]}} Row
 */
/** @typedef {{title: string, doubt: string | null, pools: Pool[], taints: [string, string][], rows: Row[]}} Cluster */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {ParentNode} parent @param {string} selector @returns {HTMLElement[]} */
const all = (parent, selector) => Array.from(parent.querySelectorAll(selector));

/** @type {{clusters: Cluster[], verdicts: Verdict[]}} */
const data = JSON.parse(byId("data").textContent ?? "");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string | false | null)[]} children What is false or null is left out.
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) made.append(child);
  return made;
}

/** A key or a path, which may go on in the next line after each of its parts. @param {string} text */
const breakable = (text) => text.split(/(?<=[./=:_])/).flatMap((part) => [part, element("wbr", {})]);

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

