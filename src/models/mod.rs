//! All that was learned from data. A shell has the bytes, and the core is given them.

mod network;
pub mod prior;

use std::borrow::Cow;
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

pub use network::Network;
pub use prior::Prior;

use crate::error::Result;

pub type Bytes = Cow<'static, [u8]>;

/// A name made from content. It is safe as a file name.
pub fn fingerprint(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..10].iter().map(|byte| format!("{byte:02x}")).collect()
}

pub struct Models {
    pub finder: Network,
    pub reader: Network,
    pub prior: Prior,
    scanner_id: OnceLock<String>,
}

impl Models {
    /// From the files of `models/`, which `file` gives by name.
    pub fn new(file: impl Fn(&str) -> Result<Bytes>) -> Result<Self> {
        Ok(Self {
            finder: Network::new(file("finder.onnx")?),
            reader: Network::new(file("reader.onnx")?),
            prior: Prior::new(file("prior.bin")?)?,
            scanner_id: OnceLock::new(),
        })
    }

    /// The real prior, and networks that fail when they are run.
    #[cfg(test)]
    pub fn without_networks() -> &'static Self {
        static MODELS: OnceLock<Models> = OnceLock::new();
        let file = |name: &str| match name {
            "prior.bin" => Ok(Bytes::from(&include_bytes!("../../models/prior.bin")[..])),
            _ => Ok(Bytes::default()),
        };
        MODELS.get_or_init(|| Self::new(file).unwrap())
    }

    /// Names the networks that turn pixels into evidence. A page that others have read is stale.
    pub fn scanner_id(&self) -> &str {
        self.scanner_id.get_or_init(|| fingerprint((self.finder.id() + &self.reader.id()).as_bytes()))
    }
}
