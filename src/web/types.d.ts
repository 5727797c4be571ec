// What `../session/view.rs` sends, and what `../session/edits.rs` takes.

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

/** A row of the list. A board with no game has no id. */
type Entry = Listed & { board?: Board };

interface Leftover {
  name: string;
  cause: string;
  page: object | null;
  removed: boolean;
}

interface Listing {
  folder: string;
  changes: number;
  games: Listed[];
  boards: Board[];
  leftovers: Leftover[];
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
  id: { content: string; index: number };
  size: Point;
  turns: number;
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
