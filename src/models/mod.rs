//! All that was learned from data. A shell has the bytes, and the core is given them.

mod convolution;
pub mod costs;
mod graph;
mod layer;
pub mod memo;
mod network;
pub mod prior;
mod product;
pub mod spelling;

use std::borrow::Cow;
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

pub use costs::Costs;
pub use network::Network;
pub use prior::Prior;
use product::Precision;
pub use spelling::Spelling;

use crate::error::{Error, Result};

pub type Bytes = Cow<'static, [u8]>;

/// A clock that shows an earlier year is not set.
const EARLIEST_YEAR: u64 = 2026;

/// The year where the day begins first.
fn year_at(milliseconds: u64) -> u64 {
    let time = jiff::Timestamp::from_millisecond(milliseconds as i64).unwrap_or_default();
    jiff::tz::offset(14).to_datetime(time).year().unsigned_abs().into()
}

/// A name made from content. It is safe as a file name.
pub fn fingerprint(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..10].iter().map(|byte| format!("{byte:02x}")).collect()
}

pub struct Models {
    pub finder: Network,
    pub running_finder: Network,
    pub reader: Network,
    pub second_reader: Network,
    pub descriptive_reader: Network,
    pub spotter: Network,
    pub line_reader: Network,
    pub spelling: Spelling,
    pub prior: Prior,
    pub costs: Costs,
    /// No game is played in the future, and the core has no clock.
    pub this_year: u64,
    scanner_id: OnceLock<String>,
}

impl Models {
    /// From the files of `models/`, which `file` gives by name. `now` is in milliseconds since 1970.
    pub fn new(file: impl Fn(&str) -> Result<Bytes>, now: u64) -> Result<Self> {
        Ok(Self {
            finder: Network::new(file("finder.onnx")?, Precision::Floats),
            running_finder: Network::new(file("running-finder.onnx")?, Precision::Floats),
            reader: Network::new(file("reader.onnx")?, Precision::Integers),
            second_reader: Network::new(file("second-reader.onnx")?, Precision::Integers),
            descriptive_reader: Network::new(file("descriptive-reader.onnx")?, Precision::Integers),
            spotter: Network::new(file("spotter.onnx")?, Precision::Floats),
            line_reader: Network::new(file("line-reader.onnx")?, Precision::Integers),
            spelling: Spelling::new(file("spelling.bin")?)?,
            prior: Prior::new(file("prior.bin")?)?,
            costs: serde_json::from_slice(&file("costs.json")?).map_err(Error::bug)?,
            this_year: year_at(now).max(EARLIEST_YEAR),
            scanner_id: OnceLock::new(),
        })
    }

    /// The real tables and costs, and networks that fail when they are run.
    #[cfg(test)]
    pub fn without_networks() -> &'static Self {
        static MODELS: OnceLock<Models> = OnceLock::new();
        let file = |name: &str| match name {
            "prior.bin" => Ok(Bytes::from(&include_bytes!("../../models/prior.bin")[..])),
            "spelling.bin" => Ok(Bytes::from(&include_bytes!("../../models/spelling.bin")[..])),
            "costs.json" => Ok(Bytes::from(&include_bytes!("../../models/costs.json")[..])),
            _ => Ok(Bytes::default()),
        };
        MODELS.get_or_init(|| Self::new(file, 0).unwrap())
    }

    /// Names the networks that turn pixels into evidence. A page that others have read is stale.
    pub fn scanner_id(&self) -> &str {
        self.scanner_id.get_or_init(|| {
            fingerprint(
                [
                    &self.finder,
                    &self.running_finder,
                    &self.reader,
                    &self.second_reader,
                    &self.descriptive_reader,
                    &self.spotter,
                    &self.line_reader,
                ]
                .map(Network::id)
                .concat()
                .as_bytes(),
            )
        })
    }
}
