// Which items a text means. Whole names come first, and a word never matches inside another.

import { everyItem, fields, names } from "./data.js";
import { make } from "./dom.js";

// In scripts that are written without spaces, each character counts as a word.
const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{So}";
const WORD = new RegExp(`[${UNSPACED}]\\p{M}*|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const MOST_WORDS = 30;

const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{Mn}/gu, "")
    .toLowerCase()
    .trim();
const wordsOf = (text) => (text.match(WORD) ?? []).map(fold);
const spaced = (words) => ` ${words.join(" ")} `;

const entries = everyItem.map((item) => ({
  item,
  text: fold(names[item]),
  name: spaced(wordsOf(names[item])),
  value: item in fields ? spaced(wordsOf(names[item].slice(fields[item].length))) : "",
}));
const itemsWhere = (test) => entries.filter(test).map(({ item }) => item);

// How closely a name fits some words, best first.
export const FIT = { name: 0, value: 1, words: 2, start: 3 };
const FITS = [
  (entry, run) => entry.name === run,
  (entry, run) => entry.value === run,
  (entry, run) => entry.name.includes(run),
  (entry, run) => entry.name.includes(run.trimEnd()),
];

/** The things that a text asks for, each with the items that fit it best, which may be none. */
export function termsOf(text) {
  const typed = fold(text);
  if (!typed) return [];
  const items = itemsWhere((entry) => entry.text === typed);
  const whole = { text: text.trim(), words: wordsOf(text), items, fit: FIT.name };
  if (items.length || !whole.words.length) return [whole];
  const isOneName = entries.some((entry) => entry.text.includes(typed));
  return (isOneName ? [text] : text.split(/[,，、+→]/)).flatMap(termsOfPhrase);
}

function termsOfPhrase(text) {
  const found = [...text.matchAll(WORD)].slice(0, MOST_WORDS);
  const words = found.map(([word]) => fold(word));
  const termAt = (start, stop) => ({
    text: text.slice(found[start].index, found[stop - 1].index + found[stop - 1][0].length),
    words: words.slice(start, stop),
    ...bestFit(spaced(words.slice(start, stop))),
  });
  const terms = [];
  for (let start = 0; start < words.length; start += terms.at(-1).words.length) {
    let stop = words.length;
    while (stop > start + 1 && !termAt(start, stop).items.length) stop--;
    terms.push(termAt(start, stop));
  }
  if (terms.length < 2 || terms.every(({ fit }) => fit <= FIT.value)) return terms;
  // The words may be those of one name, in another order.
  const items = itemsWhere(({ name }) => words.every((word) => name.includes(` ${word}`)));
  return items.length ? [{ text: text.trim(), words, items, fit: FIT.start }] : terms;
}

function bestFit(run) {
  for (const [fit, fits] of FITS.entries()) {
    const items = itemsWhere((entry) => fits(entry, run));
    if (items.length) return { items, fit };
  }
  return { items: [] };
}

/** Other items with the letters of a term in their names, to offer but not to assume. */
export function alsoLike(terms) {
  const meant = new Set(terms.flatMap(({ items }) => items));
  const parts = terms.map(({ text }) => fold(text));
  const holds = ({ item, text }) => !meant.has(item) && parts.some((part) => text.includes(part));
  return itemsWhere(holds).sort((a, b) => names[a].length - names[b].length);
}

/** An item's name in parts, with those that the terms matched marked. */
export function highlighted(item, terms) {
  const name = names[item];
  const typed = terms.flatMap(({ items, words }) => (items.includes(item) ? words : []));
  const parts = [];
  let done = 0;
  for (const { 0: word, index } of typed.length ? name.matchAll(WORD) : []) {
    const folded = fold(word);
    const length = Math.max(...typed.map((start) => (folded.startsWith(start) ? start.length : 0)));
    if (!length) continue;
    // Where folding changed the length, its letters no longer tell places in the name.
    const hit = folded.length === word.length ? word.slice(0, length) : word;
    parts.push(name.slice(done, index), make("mark", { className: "hit" }, hit));
    done = index + hit.length;
  }
  return [...parts, name.slice(done)];
}
