// The page of `scoresheet publish`. It is no module, since a page that is opened from a disk can load none.
// Text only ever enters it as text.

/** @typedef {[number, number]} Pair */
/** @typedef {{san: string, board: string, doubtful: boolean, cells: {place: Pair, corners: Pair[]}[]}} Played */
/** @typedef {{file: string, place: Pair, size: Pair, turns: number}} Scan */
/** @typedef {{tags: [string, string][], first: number, start: string, moves: Played[], earlier: string[], unread: string, pages: Scan[], pgn: string}} Shown */
/** @typedef {{number: number, values: string[], checked: boolean, words: Record<string, string>}} Indexed */

/** Games in one script, as in `native/publish.rs`, and rows that are added to the list at a time. */
const [BATCH, PAGE] = [50, 200];
/** @type {Record<string, string>} */
const ROLES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/** @type {Indexed[]} */
let all = [];
/** @type {Map<number, Shown[]>} */
const batches = new Map();
/** The game on show, and how many of its moves are played. @type {{game: Shown, played: number} | undefined} */
let showing;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const form = /** @type {HTMLFormElement} */ (byId("search"));

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Node[]) => SVGElement} */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** Without case and accents. @type {(text: string) => string} */
const plain = (text) =>
  text
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replaceAll("ß", "ss")
    .replace(/[øłđı]/g, (letter) => "oldi"["øłđı".indexOf(letter)]);

/** @type {(count?: number) => void} */
function drawList(count = PAGE) {
  const asked = Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()]));
  const wanted = ["player", "event", "opening"].flatMap((name) =>
    plain(asked[name])
      .split(/[\s,]+/)
      .map((word) => [name, word]),
  );
  const years = asked.year.split(/\s*[-–]\s*/);
  const [from, to] = [years[0].padEnd(4, "0"), years[years.length - 1].padEnd(4, "9")];
  const found = all.filter(
    ({ words, values }) =>
      wanted.every(([name, word]) => words[name].includes(word)) &&
      (!asked.year || (from <= values[4].slice(0, 4) && values[4].slice(0, 4) <= to)) &&
      (!asked.result || asked.result === values[7]),
  );
  const rows = found
    .slice(0, count)
    .map(({ number, values: [white, black, event, , date, eco, opening, result], checked }) => {
      const link = element("a", { href: `#${number + 1}` }, `${white || "?"} – ${black || "?"}`);
      const mark = checked ? "" : element("small", { className: "doubt" }, " not checked");
      const texts = [result.replaceAll("1/2", "½"), event, date.replaceAll(".??", ""), `${eco} ${opening}`];
      return element("tr", {}, element("td", {}, link, mark), ...texts.map((text) => element("td", {}, text)));
    });
  byId("rows").replaceChildren(...rows);
  byId("count").textContent = `${found.length} of ${all.length} games`;
  Object.assign(byId("more"), { hidden: found.length <= count, onclick: () => drawList(count + PAGE) });
}

/** The 64 squares from a8 on, with a space for an empty one. @type {(board: string) => string[]} */
const squaresOf = (board) => [...board.replace(/\d/g, (count) => " ".repeat(Number(count))).replaceAll("/", "")];

/** @type {(board: string, before: string) => void} */
function drawBoard(board, before) {
  const earlier = squaresOf(before);
  const parts = squaresOf(board).flatMap((letter, at) => {
    const style = `transform: translate(${(at % 8) * 100}%, ${Math.floor(at / 8) * 100}%)`;
    const className = `${letter < "a" ? "white" : "black"} ${ROLES[letter.toLowerCase()]}`;
    const mark = letter === earlier[at] ? [] : [element("square", { className: "last-move", style })];
    return letter === " " ? mark : [...mark, element("piece", { className, style })];
  });
  byId("board").replaceChildren(element("cg-container", {}, element("cg-board", {}, ...parts)));
}

/** The page that a move stands on, upright, with its cell marked. @type {(pages: Scan[], move?: Played) => void} */
function drawScan(pages, move) {
  /** @type {(page: Scan) => Played["cells"]} */
  const cellsOn = (page) => move?.cells.filter(({ place }) => String(place) === String(page.place)) ?? [];
  const page = pages.find((page) => cellsOn(page).length) ?? pages[0];
  byId("scans").hidden = !page;
  if (!page) return byId("scans").replaceChildren();
  const [width, height] = page.size;
  const [across, down] = page.turns % 2 ? [height, width] : [width, height];
  if (byId("scans").querySelector("image")?.getAttribute("href") !== page.file) {
    const transform = `translate(${across / 2} ${down / 2}) rotate(${90 * page.turns}) translate(${-width / 2} ${-height / 2})`;
    const turned = shape("g", { transform }, shape("image", { href: page.file, width, height }), shape("polygon", {}));
    byId("scans").replaceChildren(
      shape("svg", { viewBox: `0 0 ${across} ${down}`, role: "img", "aria-label": "The score sheet" }, turned),
    );
  }
  byId("scans")
    .querySelector("polygon")
    ?.setAttribute("points", cellsOn(page)[0]?.corners.join(" ") ?? "");
}

/** @type {(to: (played: number) => number) => void} */
function step(to) {
  if (!showing) return;
  const { moves, start, pages } = showing.game;
  const played = (showing.played = Math.max(0, Math.min(moves.length, to(showing.played))));
  drawBoard(moves[played - 1]?.board ?? start, moves[played - 2]?.board ?? start);
  drawScan(pages, moves[played - 1]);
  byId("moves")
    .querySelectorAll("button")
    .forEach((button, at) => (button.ariaCurrent = at === played - 1 ? "step" : null));
}

/** @type {(game: Shown, entry: Indexed) => void} */
function drawGame(game, { values: [white, black], checked }) {
  showing = { game, played: 0 };
  byId("players").textContent = `${white || "?"} – ${black || "?"}`;
  byId("unchecked").hidden = checked;
  byId("tags").replaceChildren(
    ...game.tags.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]),
  );
  const moves = game.moves.flatMap(({ san, doubtful }, at) => {
    const ply = game.first + at;
    const number = ply % 2 ? (at ? "" : `${(ply + 1) / 2}…`) : `${ply / 2 + 1}.`;
    const properties = {
      onclick: () => step(() => at + 1),
      ...(doubtful && { className: "doubt", title: "In doubt" }),
    };
    return [element("button", properties, number + san), " "];
  });
  const earlier = game.earlier.map((text) => `Before this position: ${text}. `);
  byId("moves").replaceChildren(...earlier, ...moves, game.unread && `The sheet goes on: ${game.unread}`);
  byId("download").setAttribute("href", `data:application/x-chess-pgn;charset=utf-8,${encodeURIComponent(game.pgn)}`);
  step(() => 0);
}

/** @type {() => void} */
function follow() {
  const entry = all[Number(location.hash.slice(1)) - 1];
  const batch = Math.floor((entry?.number ?? 0) / BATCH);
  const game = entry && batches.get(batch)?.[entry.number % BATCH];
  [byId("list").hidden, byId("game").hidden, showing] = [Boolean(game), !game, undefined];
  if (game) drawGame(game, entry);
  else if (entry) document.head.append(element("script", { src: `catalogue-games/${batch}.js` }));
}

// The scripts of the data call these.
Object.assign(globalThis, {
  /** @type {(title: string, rows: [string[], boolean][]) => void} */
  takeIndex(title, rows) {
    all = rows.map(([values, checked], number) => {
      const [player, event, opening] = [0, 2, 5].map((at) => plain(`${values[at]} ${values[at + 1]}`));
      return { number, values, checked, words: { player, event, opening } };
    });
    document.title = byId("title").textContent = title;
    drawList();
    follow();
  },
  /** @type {(batch: number, games: Shown[]) => void} */
  takeGames(batch, games) {
    batches.set(batch, games);
    follow();
  },
});

/** @type {[string, string, (played: number) => number][]} */
const STEPS = [
  ["first", "Home", () => 0],
  ["previous", "ArrowLeft", (played) => played - 1],
  ["next", "ArrowRight", (played) => played + 1],
  ["last", "End", () => Infinity],
];
for (const [id, key, to] of STEPS) {
  byId(id).onclick = () => step(to);
  addEventListener("keydown", (event) => {
    if (!showing || event.key !== key || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(to);
  });
}
form.oninput = () => drawList();
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", follow);
