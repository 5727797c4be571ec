//! The program and the library, from outside. These are one crate, for each crate would compile the decoders anew.

#[macro_use]
mod common;

mod archive;
mod batch;
mod convert;
mod header;
mod layers;
mod read;
mod review;
mod round;
mod stored;
mod typed;
