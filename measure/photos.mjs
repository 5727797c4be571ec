import { readFileSync } from "node:fs";
import { ROOT } from "../tests/browser/driver.js";

const SHEETS = `${process.env.SCORESHEET_DATA ?? `${ROOT}../shared/data`}/sheets`;

/** The `wild` and `rough` sheets of one page, each with its true moves. */
export const devPhotos = () =>
  readFileSync(`${SHEETS}/dev.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ set, pages, copy }) => ["wild", "rough"].includes(set) && pages.length === 1 && !copy)
    .map(({ pages, moves }) => ({ photo: `${SHEETS}/${pages[0]}`, truth: moves }));
