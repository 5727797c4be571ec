//! Turns photos and scans of handwritten chess score sheets into PGN.
//!
//! [`Sheet`] reads a handwritten game, and [`convert`] reads typed ones.
//!
//! ```
//! let reading = scoresheet::Sheet::new(["samples/german.jpg"]).read()?;
//! assert_eq!(reading.language, "de");
//! for played in reading.moves.iter().filter(|played| played.doubtful) {
//!     eprintln!("check move {}: {}", played.number, played.san);
//! }
//! print!("{}", reading.pgn());
//! # Ok::<(), scoresheet::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod batch;
mod cli;
mod correct;
mod decode;
mod error;
mod evidence;
mod explain;
mod files;
mod game;
mod geometry;
mod layout;
mod levers;
mod limits;
mod network;
mod notation;
mod page;
mod pairings;
mod read;
mod reading;
mod recognize;
mod record;
mod review;
mod scan;
#[cfg(feature = "tools")]
mod tools;
mod workspace;

#[doc(hidden)]
pub use cli::main as run_command_line;
pub use error::Error;
pub use game::{Fix, Side};
pub use notation::{Converted, Language, convert};
pub use read::Sheet;
pub use reading::{Alternative, Cell, Move, Reading};
