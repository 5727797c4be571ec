// Finding and making elements. Text only ever enters the page as text.

import { say, told } from "./language.js";

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${id}`);
}

/** @type {(id: string) => HTMLElement} */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

let timer = 0;

/** Shows a message for a while. An empty one clears it. @type {(text: string, kind?: "note" | "error") => void} */
export function tell(text, kind = "note") {
  const message = Object.assign(part("message"), { textContent: text, className: kind, hidden: !text });
  clearTimeout(timer);
  timer = setTimeout(() => (message.hidden = true), kind === "error" ? 8000 : 2500);
}

/** @type {(error: unknown) => void} */
export const complain = (error) => tell(told(error instanceof Error ? error.message : String(error)), "error");

let waiting = 0;

/** Marks the page as busy until some work ends, and tells of its failure. @type {(work: Promise<unknown>) => Promise<void>} */
export async function busy(work) {
  document.body.ariaBusy = String(++waiting > 0);
  await work.catch(complain);
  document.body.ariaBusy = String(--waiting > 0);
}

/** @type {(text: string) => Promise<void>} */
export const copy = (text) => navigator.clipboard.writeText(text).then(() => tell(say("Copied")));

/** @type {(file: File) => void} */
export function save(file) {
  const href = URL.createObjectURL(file);
  make("a", { href, download: file.name }).click();
  // Safari fetches the file only after it has asked the user.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows how far some work is, from 0 to 1. No text clears it. @type {(text: string, share?: number) => void} */
export function showProgress(text, share = 0) {
  [part("progress").hidden, part("progress-text").textContent] = [!text, text];
  if (share) find("bar", HTMLProgressElement).value = share;
  else part("bar").removeAttribute("value");
}

/** A canvas, cleared and as sharp as the screen, to be drawn on in CSS pixels. @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export function pen(canvas) {
  [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
  const context = canvas.getContext("2d");
  if (!context) throw new Error(say("This browser cannot draw."));
  context.scale(devicePixelRatio, devicePixelRatio);
  context.imageSmoothingQuality = "high";
  return context;
}
