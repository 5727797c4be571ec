//! What is refused as too large. `docs/reference.md` states the same numbers.

/// Bytes in an image or a PDF.
pub const FILE_BYTES: u64 = 512 << 20;
/// Bytes in a file that is dropped on the review page.
pub const UPLOAD_BYTES: usize = 256 << 20;
/// Bytes in a text: typed notation, tags or pairings.
pub const TEXT_BYTES: u64 = 64 << 20;
/// Bytes in a list of players, which may have a million rows of many columns.
pub const PLAYERS_BYTES: u64 = 256 << 20;
/// Pixels in one page.
pub const PIXELS: u64 = 120_000_000;
/// The seconds that a batch gives to opening a file, and to reading one page.
pub const PAGE_SECONDS: u64 = 120;
/// Pages in one file.
pub const FILE_PAGES: usize = 5_000;
/// Pages in one player's sheet.
pub const SHEET_PAGES: usize = 20;
/// Variations inside one another, in a typed game.
pub const VARIATIONS: usize = 100;
/// Moves by each player in one game.
pub const MOVES: usize = 600;
/// Moves that may be made up, on no sheet, to reach one that is given.
pub const UNWRITTEN: usize = 20;
/// Games in a workspace whose `games.pgn` is written before each change is shown. In a larger one it follows.
pub const PROMPT_GAMES: usize = 5_000;
/// Bytes that a saved workspace unpacks to.
pub const ARCHIVE_BYTES: u128 = 16 << 30;
