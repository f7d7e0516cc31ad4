//! The file of the log, with room reserved ahead of its end.
//!
//! A test is of little use without its entry in the log, so the tests must not get the last of a full disk.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use everypath_artifacts::checkpoint::LogMark;

/// Entries are written once they take this much.
pub const BUFFER_BYTES: usize = 32 << 10;

pub struct LogFile {
    file: File,
    length: u64,
    hasher: crc32fast::Hasher,
}

impl LogFile {
    pub fn new(file: File) -> Self {
        let log = Self { file, length: 0, hasher: crc32fast::Hasher::new() };
        log.reserve();
        log
    }

    /// Drops all that comes after the mark.
    pub fn continuing(mut file: File, mark: LogMark) -> io::Result<Self> {
        file.set_len(mark.bytes)?;
        file.seek(SeekFrom::End(0))?;
        let log = Self { file, length: mark.bytes, hasher: crc32fast::Hasher::new_with_initial(mark.crc32) };
        log.reserve();
        Ok(log)
    }

    pub fn mark(&self) -> LogMark {
        LogMark { bytes: self.length, crc32: self.hasher.clone().finalize() }
    }

    /// Where this fails, the log is as safe as the tests are.
    fn reserve(&self) {
        #[cfg(target_os = "linux")]
        rustix::fs::fallocate(
            &self.file,
            rustix::fs::FallocateFlags::KEEP_SIZE,
            self.length,
            2 * BUFFER_BYTES as u64,
        )
        .ok();
    }
}

impl Write for LogFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.length += written as u64;
        self.hasher.update(&bytes[..written]);
        self.reserve();
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for LogFile {
    fn drop(&mut self) {
        // Gives back the room that was not needed.
        self.file.set_len(self.length).ok();
    }
}
