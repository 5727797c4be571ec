//! The input's first byte chooses the parser.

#![no_main]

use scoresheet_fuzz::{fix, notation, pairings, tags, workspace};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match bytes {
    [b'n', rest @ ..] => notation(rest),
    [b't', rest @ ..] => tags(rest),
    [b'p', rest @ ..] => pairings(rest),
    [b'f', rest @ ..] => fix(rest),
    [b'w', rest @ ..] => workspace(rest),
    _ => {}
});
