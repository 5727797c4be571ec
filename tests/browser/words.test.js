// The table of words against the page and the program.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { LANGUAGES, WORDS } from "../../src/web/words.js";
import { ROOT } from "./driver.js";

const read = (pattern) =>
  readdirSync(`${ROOT}src`, { recursive: true })
    .filter((path) => pattern.test(path) && !/vendor|catalogue|words\.js/.test(path))
    .map((path) => readFileSync(`${ROOT}src/${path}`, "utf8"))
    .join("\n");
const [scripts, program] = [read(/\.js$/), read(/\.rs$/)];
const page = read(/index\.html$/)
  .replace(/<kbd>.*?<\/kbd>|<title>.*<\/title>/g, "")
  .replace(/\s+/g, " ");
const english = WORDS.map(([first]) => first);

test("all that the page says is in the table", () => {
  const texts = [...page.matchAll(/>([^<>]*[a-z]{2}[^<>]*)<|(?:title|placeholder|aria-label)="([^"]+)"/g)];
  const said = [...scripts.matchAll(/\bsay\(\s*"([^"]+)"/g)];
  const all = [...texts, ...said].map((found) => (found[1] ?? found[2]).trim());
  assert.ok(texts.length > 90 && said.length > 50);
  assert.deepEqual(
    all.filter((text) => !english.includes(text) && !/^(scoresheet|FEN|Lichess|Ctrl\+.)$/.test(text)),
    [],
  );
});

test("each row is still said, and has every language with the same values", () => {
  const all =
    page +
    scripts +
    program
      .replace(/\{\w*\}/g, "{}")
      .replaceAll("{} {}", "{}")
      .replaceAll('"{}', '" "{} "');
  assert.deepEqual(
    english.filter((text) => !all.includes(text) && !all.includes(text.replace(/^\{\} /, ""))),
    [],
  );
  assert.equal(new Set(english).size, english.length);
  for (const row of WORDS) {
    const counts = row.flatMap((text) => text.split("|")).map((form) => form.split("{}").length);
    assert.ok(row.length === Object.keys(LANGUAGES).length && new Set(counts).size === 1, row[0]);
  }
});
