// What the app's page and its worker say to each other.

type Question =
  | { ask: "call"; call: object }
  | { ask: "add"; file: File }
  | { ask: "scan" | "assemble"; pages: PageId[] }
  | { ask: "waiting" | "save" | "erase" };

interface Failure {
  message: string;
  isConflict: boolean;
}

type Answer =
  /** `trouble` says why the browser does not store the games, if it does not. */
  | { value?: unknown; failure?: Failure; trouble: string }
  /** The share of the program and its models that is there. */
  | { loaded: number }
  /** The worker cannot go on. */
  | { stopped: string }
  | { erased: true };

interface Waiting {
  page: PageId;
  scanned: boolean;
}

/** A file of the workspace, a photo, or a note of the worker's. One with no value is removed. */
interface Item {
  path: string;
  value?: Uint8Array | Blob | { work: string; tries: number };
}
