//! Pictures that are packed as a fax is.

use hayro_ccitt::{DecodeSettings, Decoder, DecoderContext, EncodingMode};

use super::{check_size, damaged, decoding};
use crate::error::Result;

/// Samples of 0 and 255, as the file's bits are 0 and 1.
struct Rows {
    width: usize,
    samples: Vec<u8>,
}

impl Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.samples.len();
        for (end, sample) in
            changes.iter().map(|&at| at as usize).chain([self.width]).zip([0, 255].iter().cycle())
        {
            self.samples.resize(start + end, *sample);
        }
    }
}

/// The settings for whole rows with no marks between them.
pub fn settings(encoding: EncodingMode, columns: u32, rows: u32) -> DecodeSettings {
    let (end_of_line, rows_are_byte_aligned) = (false, false);
    DecodeSettings {
        columns,
        rows,
        end_of_block: true,
        end_of_line,
        rows_are_byte_aligned,
        encoding,
        strict: false,
    }
}

/// Some writers are a row short. With more missing it fails.
pub fn unpack(data: &[u8], settings: DecodeSettings) -> Result<Vec<u8>> {
    check_size(settings.columns.into(), settings.rows.into())?;
    let mut rows = Rows { width: settings.columns as usize, samples: Vec::new() };
    // An error after the last row does no harm, and one before it leaves rows out.
    let _ = decoding(|| hayro_ccitt::decode(data, &mut rows, &mut DecoderContext::new(settings)))?;
    let wanted = rows.width * settings.rows as usize;
    if rows.samples.len() + rows.width < wanted {
        return Err(damaged("rows are missing"));
    }
    rows.samples.resize(wanted, 0);
    Ok(rows.samples)
}
