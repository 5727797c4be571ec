// Enlarged parts of a page: the current move's cell, a field of the header, and the whole header.

import { picture } from "./api.js";
import { find, make, part, pen } from "./dom.js";
import { say, told } from "./language.js";

/** @type {(game: Game, cell: Place) => Page} */
export const pageOf = (game, cell) =>
  game.pages.find((page) => page.sheet === cell.sheet && page.page === cell.page) ?? game.pages[0];

/** Draws a page in its own pixels. @type {(context: CanvasRenderingContext2D, page: Page) => void} */
export function paint(context, page) {
  const image = picture(page);
  if (image.naturalWidth) context.drawImage(image, 0, 0, ...page.size);
}

/** @type {(context: CanvasRenderingContext2D, corners: Point[]) => void} */
export function trace(context, corners) {
  context.beginPath();
  for (const corner of corners) context.lineTo(...corner);
  context.closePath();
}

/** @type {(page: Page) => Quad} */
export const whole = ({ size: [width, height] }) => [
  [0, 0],
  [width, 0],
  [width, height],
  [0, height],
];

/** The direction of a cell's writing, in degrees. @type {(corners: Quad) => number} */
export const slope = ([a, b, c, d]) =>
  (Math.atan2(b[1] + c[1] - a[1] - d[1], b[0] + c[0] - a[0] - d[0]) * 180) / Math.PI;

/** The box around points once they are turned by so many degrees. @type {(points: Point[], degrees: number) => DOMRect} */
export function bounds(points, degrees) {
  const turned = points.map(([x, y]) => new DOMMatrix().rotate(degrees).transformPoint({ x, y }));
  const [xs, ys] = [turned.map((point) => point.x), turned.map((point) => point.y)];
  return new DOMRect(
    Math.min(...xs),
    Math.min(...ys),
    Math.max(...xs) - Math.min(...xs),
    Math.max(...ys) - Math.min(...ys),
  );
}

/** From a page to a canvas that the points, turned, fill to `share`. @type {(canvas: HTMLElement, points: Point[], degrees: number, share: number) => DOMMatrix} */
export function framing(canvas, points, degrees, share) {
  const box = bounds(points, degrees);
  const scale = share * Math.min(canvas.clientWidth / box.width, canvas.clientHeight / box.height);
  const middle = new DOMMatrix().translate(canvas.clientWidth / 2, canvas.clientHeight / 2);
  return middle
    .scale(scale)
    .translate(-box.x - box.width / 2, -box.y - box.height / 2)
    .rotate(degrees);
}

/** @type {(canvas: HTMLCanvasElement, page: Page, matrix: DOMMatrix) => CanvasRenderingContext2D} */
export function show(canvas, page, matrix) {
  const context = pen(canvas);
  context.transform(matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f);
  paint(context, page);
  return context;
}

/** A move's cells, or else the cell on each sheet where it would be. @type {(game: Game, ply: number) => number[]} */
export function cellsAt({ reading: { moves, cells } }, ply) {
  if (moves[ply]?.cells.length) return moves[ply].cells;
  const before = moves.slice(0, ply).findLastIndex((move) => move.cells.length);
  const next = before < 0 ? [ply] : moves[before].cells.map((cell) => cell + 1);
  return next.filter((cell) => cells[cell] && (before < 0 || cells[cell].sheet === cells[cell - 1].sheet));
}

/** Makes the paper white and the darkest ink black, which brings out faint pencil. @type {(context: CanvasRenderingContext2D) => void} */
function stretch(context) {
  const { width, height } = context.canvas;
  if (!width || !height) return;
  const pixels = context.getImageData(0, 0, width, height);
  const { data } = pixels;
  const counts = new Uint32Array(256);
  for (let at = 0; at < data.length; at += 44) if (data[at + 3]) counts[data[at]]++;
  // Each now counts the pixels up to its grey.
  for (let grey = 1; grey < 256; grey++) counts[grey] += counts[grey - 1];
  const [paper, ink] = [0.7, 0.01].map((share) => counts.findIndex((count) => count > share * counts[255]));
  const shown = Uint8ClampedArray.from(counts, (_, grey) => 245 - ((paper - grey) * 235) / Math.max(50, paper - ink));
  for (let at = 0; at < data.length; at += 4) data[at] = data[at + 1] = data[at + 2] = shown[data[at]];
  context.putImageData(pixels, 0, 0);
}

/** @type {(view: View) => void} */
export function drawCells({ game, ply }) {
  const { moves, cells, unread } = game.reading;
  const own = cellsAt(game, ply).map((cell) => cells[cell]);
  const ending = unread.length ? say("Still on the sheet: {}", unread.slice(0, 8).join(" ")) : "";
  drawInk(game, own, moves[ply] ? moves[ply].note : ending);
}

/** A line's own box touches its letters, and a short one needs its label beside it. @type {(game: Game, field: Field) => void} */
export function drawField(game, field) {
  const [a, b, , d] = field.corners;
  const [height, width] = [d, b].map(([x, y]) => Math.max(1, Math.hypot(x - a[0], y - a[1])));
  const margin = Math.max(0.7 * height, (5 * height - width) / 2) / width;
  /** @type {(u: number, v: number) => Point} */
  const at = (u, v) => [a[0] + u * (b[0] - a[0]) + v * (d[0] - a[0]), a[1] + u * (b[1] - a[1]) + v * (d[1] - a[1])];
  /** @type {Quad} */
  const corners = [at(-margin, -0.6), at(1 + margin, -0.6), at(1 + margin, 1.6), at(-margin, 1.6)];
  drawInk(game, [{ ...field, corners, text: field.value }], null);
}

/** @type {(game: Game, own: Cell[], note: string | null) => void} */
function drawInk(game, own, note) {
  const canvases = own.map((cell) =>
    make("canvas", { role: "img", ariaLabel: cell.text ? say("Read as {}", cell.text) : say("Empty") }),
  );
  part("ink").replaceChildren(...canvases, make("p", { className: "note", hidden: !note }, told(note ?? "")));
  own.forEach((cell, index) => {
    const matrix = framing(canvases[index], cell.corners, -slope(cell.corners), 0.86);
    const context = show(canvases[index], pageOf(game, cell), matrix);
    stretch(context);
    // The rows around it are dimmed, not cut off: writing strays into them.
    const [x, y] = cell.corners[0];
    trace(context, cell.corners);
    Object.assign(context, { strokeStyle: "#1466b8", lineWidth: 2 / Math.hypot(matrix.a, matrix.b) });
    context.stroke();
    context.rect(x - 1e4, y - 1e4, 2e4, 2e4);
    context.fillStyle = "#8887";
    context.fill("evenodd");
  });
}

/** The handwriting outside the grid, or else what lies above the first cell. @type {(game: Game) => void} */
export function drawHeader(game) {
  const canvas = find("header", HTMLCanvasElement);
  const page = game.pages[0];
  const cells = game.reading.cells.filter((cell) => pageOf(game, cell) === page).map((cell) => cell.corners);
  const degrees = cells.length ? -slope(cells[0]) : 90 * page.turns;
  const [grid, all] = [cells.length ? cells.flat() : whole(page), whole(page)].map((points) => bounds(points, degrees));
  const row = cells.length ? bounds(cells[0], degrees).height : all.height / 30;
  const words = page.header.map((word) => bounds(word, degrees)).filter((word) => word.bottom < grid.top + row);
  const top = Math.max(all.top, Math.min(grid.top - 6 * row, ...words.map((word) => word.top)));
  canvas.hidden = cells.length > 0 && grid.top - top < 1.5 * row;
  const bottom = cells.length ? grid.top : all.top + all.height / 4;
  const matrix = framing(
    canvas,
    [
      [grid.left - row, top],
      [grid.right, bottom],
    ],
    0,
    1,
  ).rotate(degrees);
  if (!canvas.hidden) show(canvas, page, matrix);
}
