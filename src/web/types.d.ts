// What `../session` sends and takes.

type Point = [number, number];
type Quad = [Point, Point, Point, Point];
type Tags = Record<string, string>;

interface Warning {
  kind: string;
  text: string;
}

interface Listed {
  id: string;
  /** Of its pages. */
  names: string[];
  tags: Tags;
  plies: number;
  doubts: number;
  warnings: Warning[];
  checked: boolean;
  /** In the list of boards, where one with no game has no id. */
  board: Board | null;
}

interface Board {
  round: string;
  board: string;
  white: string;
  black: string;
  result: string;
  status: string;
  copies: number;
  remarks: string[];
  game: string | null;
}

interface PageId {
  content: string;
  index: number;
  part?: number;
}

interface Leftover {
  name: string;
  cause: string;
  page: PageId | null;
  removed: boolean;
}

interface Query {
  search?: string;
  byBoard?: boolean;
  onlyUnchecked?: boolean;
  from?: number;
}

/** What became of the files that were read. A fault is a page's name and a sentence. */
interface Found {
  games: string[];
  pages: PageId[];
  faults: [string, string][];
}

/** All that differs between the local review and the app. */
interface Link {
  /** How many answers to a doubt are worked out ahead. A worker can do nothing else meanwhile. */
  foreseen: number;
  call<T>(call: { call: string } & Record<string, unknown>): Promise<T>;
  /** Its address. */
  picture(page: PageId): Promise<string>;
  upload(file: File): Promise<unknown>;
  /** Reads all that waits. */
  read(): Promise<Found>;
  progress(): Promise<Progress>;
}

interface Listing {
  folder: string;
  changes: number;
  rows: Listed[];
  from: number;
  found: number;
  games: number;
  checked: number;
  hasBoards: boolean;
  leftovers: Leftover[];
  leftOver: number;
  warnings: Warning[];
  languages: [string, string][];
}

/** Of the files that were dropped, and of the steps of the stage at hand. */
interface Progress {
  done: number;
  total: number;
  steps: [number, number];
}

interface Move {
  san: string;
  confidence: number;
  doubtful: boolean;
  alternatives: { san: string; confidence: number }[];
  cells: number[];
  note: string | null;
}

interface Place {
  sheet: number;
  page: number;
  corners: Quad;
}

interface Cell extends Place {
  text: string;
}

interface Field extends Place {
  tag: string;
  value: string;
  confidence: number;
  doubtful: boolean;
}

interface Page {
  sheet: number;
  page: number;
  name: string;
  id: PageId;
  size: Point;
  turns: number;
  spoilt: boolean;
  header: Quad[];
}

interface Game {
  id: string;
  revision: number;
  checked: boolean;
  canUndo: boolean;
  canRedo: boolean;
  chosenLanguage: string | null;
  warnings: Warning[];
  /** The plies before its first move. */
  first: number;
  fixed: number[];
  skipped: number[];
  /** Before each move, and after the last. `legal` maps SAN to UCI. */
  positions: { fen: string; legal: Record<string, string> }[];
  pages: Page[];
  pairings: string | null;
  offers: number[];
  pgn: string;
  lichess: string;
  reading: {
    language: string;
    result: string;
    tags: Tags;
    header: Field[];
    moves: Move[];
    cells: Cell[];
    unread: string[];
  };
}

interface Block {
  corners: Quad;
  rows: number;
  gap: number;
}

type Edit =
  | { do: "play"; ply: number; text: string; typed?: boolean; inserted?: boolean }
  | { do: "end" | "release"; ply: number }
  | { do: "skip"; cell: number }
  | { do: "skip_at"; ply: number; sheet: number }
  | { do: "check"; checked: boolean }
  | { do: "language"; code: string | null }
  | { do: "tags"; tags: Tags }
  | { do: "start"; fen: string; after: number }
  | { do: "pair"; row: number }
  | { do: "turn" | "split" | "remove"; page: Point }
  | { do: "grid"; page: Point; blocks: Block[] }
  | { do: "join"; other: string; copy: boolean }
  | { do: "undo" | "redo" };

/** The game on show, the move in question, and the moves that the last edit changed. */
interface View {
  game: Game;
  ply: number;
  changed: Set<number>;
  inserting: boolean;
  /** The moves that the user may have meant by what they typed or played. */
  meant: string[];
  /** The field of the header that is in question, and those that were passed over as not legible. */
  tag?: string;
  passed: Set<string>;
}
