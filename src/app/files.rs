//! Reads text files in the encodings that common editors save.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use crate::base::text_files::decode;

const MOST_BYTES: u64 = 8 << 20;

/// UTF-8 or UTF-16, with or without a byte order mark, with any line ends.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    if bytes.len() as u64 > MOST_BYTES {
        bail!("{} is larger than {} MB", path.display(), MOST_BYTES >> 20);
    }
    decode(bytes).map_err(|line| anyhow!("{}:{line}: this is not UTF-8 text; save the file as UTF-8", path.display()))
}
