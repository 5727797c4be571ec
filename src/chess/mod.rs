//! Games, plies, results and tags. It knows no language.

pub mod date;
mod fix;
pub mod opening;
mod outcome;
mod ply;
mod start;
pub mod tags;

pub use fix::Fix;
pub use outcome::Outcome;
pub(crate) use ply::Ply;
pub use ply::Side;
pub use start::Start;
pub use tags::Tags;
