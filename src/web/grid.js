// Laying the grid over a page by hand, when it was found wrongly or not at all.

import { find, part } from "./dom.js";
import { pageOf, trace, whole } from "./ink.js";

const [rows, gap] = [find("grid-rows", HTMLInputElement), find("grid-gap", HTMLInputElement)];
/** How near a handle a press must be, in pixels of the screen. */
const REACH = 22;

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** The point `u` across and `v` down a flat rectangle that is seen with these corners. @type {(corners: Quad, u: number, v: number) => Point} */
function inside(corners, u, v) {
  /** @type {(a: Point, b: Point, c: Point) => number} */
  const area = (a, b, c) => Math.abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
  // In perspective, each corner weighs as much as the triangle of the other three.
  const weights = [(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v].map(
    (weight, at) => weight * area(corners[(at + 1) % 4], corners[(at + 2) % 4], corners[(at + 3) % 4]),
  );
  const [x, y, total] = [0, 1, 2].map((axis) =>
    weights.reduce((sum, weight, at) => sum + weight * [...corners[at], 1][axis], 0),
  );
  return [x / total, y / total];
}

/** @type {(corners: Quad, left: number, top: number, right: number, bottom: number) => Quad} */
const within = (corners, left, top, right, bottom) => [
  inside(corners, left, top),
  inside(corners, right, top),
  inside(corners, right, bottom),
  inside(corners, left, bottom),
];

/** The blocks that a page's cells lie in. @type {(cells: Quad[]) => Block[]} */
function blocksOf(cells) {
  /** @type {Block[]} */
  const blocks = [];
  for (let index = 0; index + 1 < cells.length; index += 2) {
    const [white, black, last] = [cells[index], cells[index + 1], blocks.at(-1)];
    if (last && distance(last.corners[3], white[0]) < 2.5 * distance(white[0], white[3])) {
      Object.assign(last, { rows: last.rows + 1, corners: [last.corners[0], last.corners[1], black[2], white[3]] });
    } else {
      const share = 1 - (distance(white[0], white[1]) + distance(black[0], black[1])) / distance(white[0], black[1]);
      blocks.push({
        corners: [white[0], black[1], black[2], white[3]],
        rows: 1,
        gap: Math.max(0, Math.min(0.5, share)),
      });
    }
  }
  return blocks;
}

export class Grid {
  /** @param {Game} game @param {Page} page @param {() => void} redraw */
  constructor(game, page, redraw) {
    const corners = whole(page);
    const upright = /** @type {Quad} */ (corners.map((_, at) => corners[(at + 4 - page.turns) % 4]));
    const found = blocksOf(
      game.reading.cells.filter((cell) => pageOf(game, cell) === page).map((cell) => cell.corners),
    );
    /** @type {(left: number) => Block} */
    const fresh = (left) => ({
      corners: within(upright, left, 0.2, left + 0.38, 0.9),
      rows: this.block?.rows ?? 20,
      gap: 0,
    });
    /** @type {Block[]} */
    this.blocks = found.length > 0 && found.length <= 8 ? [...found] : [fresh(0.1)];
    /** @type {Block} */
    this.block = this.blocks[0];
    this.found = found;
    this.upright = new DOMMatrix().rotate(90 * page.turns);
    /** @type {(change: () => unknown) => () => void} */
    const then = (change) => () => {
      change();
      this.select(this.blocks.includes(this.block) ? this.block : this.blocks[0]);
      redraw();
    };
    rows.oninput = gap.oninput = () => {
      Object.assign(this.block, {
        rows: Math.max(1, Math.min(100, Math.round(rows.valueAsNumber) || 1)),
        gap: gap.valueAsNumber,
      });
      redraw();
    };
    /** The half of the page that the blocks leave more room on. @type {() => number} */
    const freeSide = () => {
      const [left, right] = [0.29, 0.74].map((u) =>
        Math.min(...this.blocks.map((block) => distance(inside(block.corners, 0.5, 0.5), inside(upright, u, 0.55)))),
      );
      return left > right ? 0.1 : 0.55;
    };
    part("grid-add").onclick = then(() => this.blocks.push((this.block = fresh(freeSide()))));
    part("grid-remove").onclick = then(
      () => this.blocks.length > 1 && this.blocks.splice(this.blocks.indexOf(this.block), 1),
    );
    this.select(this.block);
  }

  /** As they were found, or else from left to right and down each column. @returns {Block[]} */
  get ordered() {
    if (this.blocks.every((block) => this.found.includes(block))) return this.blocks;
    /** @type {(block: Block) => DOMPoint[]} */
    const seen = ({ corners }) => corners.map(([x, y]) => this.upright.transformPoint({ x, y }));
    return this.blocks.toSorted((...both) => {
      const [a, b] = both.map(seen);
      return Math.abs(a[0].x - b[0].x) < (a[1].x - a[0].x) / 2 ? a[0].y - b[0].y : a[0].x - b[0].x;
    });
  }

  /** @param {Block} block @returns {void} */
  select(block) {
    this.block = block;
    [rows.value, gap.value] = [String(block.rows), String(block.gap)];
  }

  /** What moves the corner that is pressed, if one is. @param {Point} at @param {number} scale @returns {((to: Point) => void) | undefined} */
  grab(at, scale) {
    const handles = [this.block, ...this.blocks].flatMap((block) =>
      block.corners.map((corner, index) => ({ block, index, corner })),
    );
    const nearest = handles.sort((a, b) => distance(a.corner, at) - distance(b.corner, at))[0];
    if (distance(nearest.corner, at) * scale > REACH) return undefined;
    this.select(nearest.block);
    return (to) => void (nearest.block.corners[nearest.index] = to);
  }

  /** @param {CanvasRenderingContext2D} context @param {number} scale @returns {void} */
  draw(context, scale) {
    for (const [place, block] of this.ordered.entries()) {
      context.strokeStyle = context.fillStyle = block === this.block ? "#1466b8" : "#8a5cd6";
      context.lineWidth = 1.5 / scale;
      const width = (1 - block.gap) / 2;
      for (let index = 0; index < 2 * block.rows; index++) {
        const [left, row] = [(index % 2) * (1 - width), Math.floor(index / 2)];
        trace(context, within(block.corners, left, row / block.rows, left + width, (row + 1) / block.rows));
        context.stroke();
      }
      Object.assign(context, { font: `bold ${40 / scale}px system-ui`, textAlign: "center" });
      context.fillText(String(place + 1), ...inside(block.corners, 0.5, 0.5));
      for (const corner of block.corners) {
        context.beginPath();
        context.arc(...corner, 7 / scale, 0, 7);
        context.fill();
      }
    }
  }
}
