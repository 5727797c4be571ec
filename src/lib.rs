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
#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, unused_imports, reason = "the app needs only a part of the core")
)]

// The core. Each line imports only those above it, which `tests/program/layers.rs` checks.
mod error;

mod limits;

mod warning;

mod geometry;

mod models;

mod chess;

mod evidence;

mod notation;

mod image;

mod scan;

mod header;

mod decode;

mod game;

mod collate;

mod workspace;

mod session;

// The shells.
#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(not(target_family = "wasm"))]
mod server;

#[cfg(all(feature = "tools", not(target_family = "wasm")))]
mod tools;

#[cfg(not(target_family = "wasm"))]
mod cli;

#[cfg(target_family = "wasm")]
mod app;

pub use chess::{Fix, Side};
#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use decode::{Alternative, Cell, Move, Reading};
pub use error::{Error, ErrorKind};
pub use header::Field;
#[cfg(not(target_family = "wasm"))]
pub use native::Sheet;
pub use notation::{Converted, Language, convert};
#[cfg(all(feature = "tools", not(target_family = "wasm")))]
#[doc(hidden)]
pub use tools::fuzz::check as check_parsers;
