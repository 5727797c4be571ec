// The sheet, with zoom and pan, and its cells marked.

import { picture } from "./api.js";
import { find, make, part } from "./dom.js";
import { Grid } from "./grid.js";
import { cellsAt, framing, pageOf, show, trace, whole } from "./ink.js";
import { say } from "./language.js";
import { isDoubt } from "./moves.js";

const canvas = find("sheet", HTMLCanvasElement);

export class Sheet {
  /** From the page's pixels to the canvas. */
  matrix = new DOMMatrix();
  /** What the matrix was made for. */
  framed = "";
  index = 0;
  /** @type {Grid | undefined} */
  grid;
  /** @type {Map<number, Point>} */
  pointers = new Map();
  travelled = 0;
  /** @type {((to: Point) => void) | undefined} */
  drag;

  /** @param {() => View} view @param {(cell: number) => void} pick */
  constructor(view, pick) {
    this.view = view;
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), [event.offsetX, event.offsetY]);
    };
    canvas.onpointerdown = ({ pointerId, offsetX, offsetY }) => {
      canvas.setPointerCapture(pointerId);
      this.pointers.set(pointerId, [offsetX, offsetY]);
      this.travelled = 0;
      this.drag = this.grid?.grab(this.onPage([offsetX, offsetY]), this.scale);
    };
    canvas.onpointermove = (event) => this.move(event.pointerId, [event.offsetX, event.offsetY]);
    canvas.onpointerup = canvas.onpointercancel = ({ pointerId, offsetX, offsetY }) => {
      const cell = this.cellAt(this.onPage([offsetX, offsetY]));
      if (this.pointers.delete(pointerId) && this.travelled < 5 && !this.grid && cell >= 0) pick(cell);
    };
    part("fit").onclick = () => this.fit(whole(this.page));
  }

  /** @returns {Page} */
  get page() {
    return this.view().game.pages[this.index] ?? this.view().game.pages[0];
  }

  /** @returns {number} */
  get scale() {
    return Math.hypot(this.matrix.a, this.matrix.b);
  }

  /** @param {Point} at @returns {Point} */
  onPage([x, y]) {
    const found = this.matrix.inverse().transformPoint({ x, y });
    return [found.x, found.y];
  }

  /** @param {Point} at @returns {number} */
  cellAt([x, y]) {
    const { game } = this.view();
    /** @type {(corners: Quad) => boolean} */
    const holds = (corners) =>
      corners.every(
        ([ax, ay], at) => (corners[(at + 1) % 4][0] - ax) * (y - ay) >= (corners[(at + 1) % 4][1] - ay) * (x - ax),
      );
    return game.reading.cells.findIndex((cell) => pageOf(game, cell) === this.page && holds(cell.corners));
  }

  /** @param {number} factor @param {Point} around @returns {void} */
  zoom(factor, [x, y]) {
    const bounded = Math.max(0.03, Math.min(8, this.scale * factor)) / this.scale;
    this.matrix.preMultiplySelf(new DOMMatrix().scale(bounded, bounded, 1, x, y));
    this.draw();
  }

  /** One pointer pans or drags a corner, and two zoom. @param {number} pointer @param {Point} to @returns {void} */
  move(pointer, to) {
    const [from, other] = [this.pointers.get(pointer), [...this.pointers].find(([id]) => id !== pointer)?.[1]];
    if (!from) return;
    this.pointers.set(pointer, to);
    this.travelled += Math.hypot(to[0] - from[0], to[1] - from[1]);
    if (other)
      return this.zoom(
        Math.hypot(to[0] - other[0], to[1] - other[1]) / Math.hypot(from[0] - other[0], from[1] - other[1]),
        other,
      );
    if (this.drag) this.drag(this.onPage(to));
    else this.matrix.preMultiplySelf(new DOMMatrix().translate(to[0] - from[0], to[1] - from[1]));
    this.draw();
  }

  /** @param {Point[]} points @returns {void} */
  fit(points) {
    this.matrix = framing(canvas, points, 90 * this.page.turns, 0.9);
    this.draw();
  }

  /** Turns to the page of the current move, and brings its cell into sight. @returns {void} */
  follow() {
    const { game, ply } = this.view();
    const cells = cellsAt(game, ply).map((cell) => game.reading.cells[cell]);
    const cell = cells.find((cell) => pageOf(game, cell) === this.page) ?? cells[0];
    if (this.grid) return this.draw();
    this.turnTo(cell ? game.pages.indexOf(pageOf(game, cell)) : this.index);
    const seen = cell?.corners.map(([x, y]) => this.matrix.transformPoint({ x, y }));
    if (seen?.some(({ x, y }) => x < 0 || y < 0 || x > canvas.clientWidth || y > canvas.clientHeight)) {
      this.matrix.preMultiplySelf(
        new DOMMatrix().translate(
          (canvas.clientWidth - seen[0].x - seen[2].x) / 2,
          (canvas.clientHeight - seen[0].y - seen[2].y) / 2,
        ),
      );
      this.draw();
    }
  }

  /** @param {number} index @returns {void} */
  turnTo(index) {
    const { game } = this.view();
    this.index = index < game.pages.length ? index : 0;
    const tabs = game.pages.map((page, at) => {
      const label =
        (page.sheet ? say("Other sheet") : say("Sheet")) + (page.page ? ` ${say("p. {}", page.page + 1)}` : "");
      return make(
        "button",
        { ariaPressed: String(at === this.index), title: page.name, onclick: () => this.turnTo(at) },
        label,
      );
    });
    part("tabs").replaceChildren(...(tabs.length > 1 ? tabs : []));
    const corners = game.reading.cells
      .filter((cell) => pageOf(game, cell) === this.page)
      .flatMap((cell) => cell.corners);
    const framed = [
      JSON.stringify(this.page.id),
      this.page.turns,
      corners.length,
      canvas.clientWidth,
      canvas.clientHeight,
    ].join();
    if (framed === this.framed) return this.draw();
    this.framed = framed;
    this.fit(corners.length ? corners : whole(this.page));
  }

  /** @param {boolean} isOn @returns {void} */
  editGrid(isOn) {
    this.grid = isOn ? new Grid(this.view().game, this.page, () => this.draw()) : undefined;
    [part("page-tools").hidden, part("grid-tools").hidden] = [isOn, !isOn];
    if (isOn) this.fit(whole(this.page));
    else this.framed = "";
  }

  /** @returns {void} */
  draw() {
    const { game, ply, changed } = this.view();
    const context = show(canvas, this.page, this.matrix);
    if (this.grid) return this.grid.draw(context, this.scale);
    /** @type {(cells: number[], fill: string, line: string, width: number, dash?: number) => void} */
    const mark = (cells, fill, line, width, dash = 0) => {
      for (const cell of cells
        .map((at) => game.reading.cells[at])
        .filter((cell) => cell && pageOf(game, cell) === this.page)) {
        Object.assign(context, { fillStyle: fill, strokeStyle: line, lineWidth: width / this.scale });
        context.setLineDash(dash ? [dash / this.scale] : []);
        trace(context, cell.corners);
        context.fill();
        context.stroke();
      }
    };
    game.reading.moves.forEach((move, at) => {
      if (isDoubt(game, at)) mark(move.cells, `rgb(255 140 0 / ${0.42 - 0.3 * move.confidence})`, "#c25e00", 2, 5);
      else if (changed.has(at)) mark(move.cells, "#8a5cd622", "#8a5cd6", 2, 2);
      else mark(move.cells, game.fixed.includes(at) ? "#4c9a1a26" : "#0000", "#4c9a1a55", 1);
    });
    mark(game.skipped, "#5557", "#555", 1, 3);
    mark(cellsAt(game, ply), "#0000", "#1466b8", 3.5);
    if (picture(this.page).dataset.state === "missing") {
      context.resetTransform();
      Object.assign(context, { fillStyle: "#c9443c", font: `${15 * devicePixelRatio}px system-ui` });
      context.fillText(say("The file is missing or has changed: {}", this.page.name), 12, 30 * devicePixelRatio);
    }
  }
}
