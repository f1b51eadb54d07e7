//! A preallocated file that stores the ledger when the database can't, as on a full disk.
//!
//! Its two halves are overwritten in turn, so an interrupted write leaves the previous ledger intact. A half holds a
//! line with a checksum, and a line with a [`Stamp`] and the ledger.

use std::fs::File;
use std::io::{Error, Read, Result};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::base::text::fingerprint;

pub const FILE: &str = "steward.reserve";
const SMALLEST_HALF: usize = 128 << 10;

/// Identifies a ledger: the database that it belongs to, and a number that rises with each save.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub database: String,
    pub serial: u64,
}

type StampedLedger = (Stamp, Box<RawValue>);

pub struct Reserve {
    file: File,
    /// The half with the newest ledger. `None` while the reserve holds no current one.
    newest: Option<usize>,
}

fn decode(half: &[u8]) -> Option<StampedLedger> {
    let mut lines = half.split(|&byte| byte == b'\n').map(str::from_utf8);
    let (checksum, record) = (lines.next()?.ok()?, lines.next()?.ok()?);
    serde_json::from_str(record).ok().filter(|_| checksum == fingerprint([record]))
}

impl Reserve {
    /// Opens the file, and returns its newest ledger if that is newer than `stored`, the stamp in the database. Any
    /// other ledger is stale, or belongs to a database that was lost.
    pub fn open(folder: &Path, stored: &Stamp) -> Result<(Self, Option<StampedLedger>)> {
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(folder.join(FILE))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        // A copy of the file may be sparse. Rewriting it allocates the space again.
        if file.metadata()?.blocks() * 512 < bytes.len() as u64 {
            let _ = file.write_all_at(&bytes, 0).and_then(|()| file.sync_all());
        }
        let (newest, ledger) = (0..)
            .zip(<[_; 2]>::from(bytes.split_at(bytes.len() / 2)))
            .filter_map(|(index, half)| Some((index, decode(half)?)))
            .filter(|(_, (stamp, _))| stamp.database == stored.database && stamp.serial > stored.serial)
            .max_by_key(|(_, (stamp, _))| stamp.serial)
            .unzip();
        Ok((Self { file, newest }, ledger))
    }

    fn size(&self) -> Result<usize> {
        Ok(self.file.metadata()?.len() as usize)
    }

    /// Returns once the ledger would survive a power cut.
    pub fn write(&mut self, stamp: &Stamp, ledger: &RawValue) -> Result<()> {
        let record = serde_json::to_string(&(stamp, ledger))?;
        let (text, half) = (format!("{}\n{record}\n", fingerprint([record.as_str()])), self.size()? / 2);
        if text.len() > half {
            return Err(Error::other(format!("it has room for {half} bytes, and {} are needed", text.len())));
        }
        let index = usize::from(self.newest == Some(0));
        self.file.write_all_at(text.as_bytes(), (index * half) as u64)?;
        self.file.sync_data()?;
        self.newest = Some(index);
        Ok(())
    }

    /// Clears the file, and makes room for a ledger of twice this size. The database must have the newest ledger.
    pub fn reset(&mut self, ledger_bytes: usize) -> Result<()> {
        let (size, wanted) = (self.size()?, 2 * (2 * ledger_bytes).next_power_of_two().max(SMALLEST_HALF));
        if self.newest.is_some() || size < wanted {
            self.newest = None;
            // Zeros are written, because only extending a file allocates no space.
            self.file.write_all_at(&vec![0; size.max(wanted)], 0)?;
            self.file.sync_all()?;
        }
        Ok(())
    }
}
