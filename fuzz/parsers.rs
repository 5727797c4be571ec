//! Feeds the checks in `src/tools/fuzz.rs`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| scoresheet::check_parsers(bytes));
