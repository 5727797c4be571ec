//! What the worker does for the program.

use wasm_bindgen::prelude::*;

use crate::error::{Error, Result};
use crate::workspace::{Input, Photos};

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// Milliseconds since 1970.
    pub fn now() -> f64;
    pub fn model(name: &str) -> Vec<u8>;
    pub fn photo(content: &str) -> Option<Vec<u8>>;
    pub fn has(content: &str) -> bool;
    pub fn keep(content: &str, bytes: &[u8]);
    pub fn changed(path: &str, bytes: Option<Vec<u8>>);
    /// The next part of a file that is being saved.
    pub fn download(bytes: &[u8]);
    pub fn failure(message: &str, is_conflict: bool) -> JsValue;
    pub fn panicked(message: &str);
}

pub struct Host;

impl Photos for Host {
    fn bytes(&self, input: &Input) -> Result<Vec<u8>> {
        photo(&input.content)
            .ok_or_else(|| Error::io(format!("{} is no longer in this browser", input.name())))
    }

    fn is_missing(&self, input: &Input) -> bool {
        !has(&input.content)
    }
}
