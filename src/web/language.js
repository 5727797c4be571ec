// Puts the page's words, and the program's usual messages, into the user's language.

import { preference } from "./preferences.js";
import { LANGUAGES, WORDS } from "./words.js";

const codes = Object.keys(LANGUAGES);
export const code =
  [preference("language"), ...navigator.languages].map((tag) => tag.slice(0, 2)).find((it) => codes.includes(it)) ??
  "en";
const own = new Map(WORDS.map((row) => [row[0], row[codes.indexOf(code)]]));
const plural = new Intl.PluralRules(code);

/** Each `{}` takes the next value. Of `one|many`, the last number among them chooses. @type {(english: string, ...values: (string | number)[]) => string} */
export function say(english, ...values) {
  const forms = (own.get(english) ?? english).split("|");
  const count = values.findLast((value) => typeof value === "number") ?? 1;
  const form = plural.select(count) === "one" ? forms[0] : forms[forms.length - 1];
  return form.replaceAll("{}", () => String(values.shift()));
}

/** @type {[RegExp, string][]} */
const patterns = [...own.keys()]
  .filter((english) => english.includes("{}"))
  .map((english) => [RegExp(`^${english.replace(/[.()?*+|]/g, "\\$&").replaceAll("{}", "([^;]+?)")}$`), english]);

/** A sentence of the program's, as far as the table has it. @type {(text: string) => string} */
export function told(text) {
  const known = own.get(text);
  if (known) return known;
  for (const [pattern, english] of patterns) {
    const found = pattern.exec(text);
    if (found) return say(english, ...found.slice(1));
  }
  // A place may come first, and another note may follow.
  const [, first, sign, rest] = /^(.+?)(: |; )(.+)$/.exec(text) ?? [];
  return sign ? told(first) + sign + told(rest) : text;
}

/** Translates what the page starts with. @type {() => void} */
export function translate() {
  document.documentElement.lang = code;
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const english = node.textContent?.trim().replace(/\s+/g, " ") ?? "";
    if (own.has(english)) node.textContent = ` ${say(english)} `;
  }
  for (const name of ["title", "placeholder", "aria-label"])
    for (const element of document.querySelectorAll(`[${name}]`))
      element.setAttribute(name, say(element.getAttribute(name) ?? ""));
}
