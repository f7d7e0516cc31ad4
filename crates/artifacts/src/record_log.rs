//! The log of a run's paths, which is only ever appended to.
//!
//! After the header, each entry is its length and then: the test's number or 0, the ending, the counts of
//! instructions and faults, the depth (since version 2), why the path was cut, the schedule (since version 3), and the model. Numbers are
//! LEB128. Neighbouring paths have
//! similar models, so a model is a series of pairs: how many bytes to keep from the model before, and a string
//! of new bytes.

use std::io::{self, BufRead, Read};

use everypath_outcome::{Choice, Ending, Record};
use everypath_term::Model;

const MAGIC: &[u8] = b"everypath paths\n";
const VERSION: u8 = 3;
const STOPPED: u64 = 256;
const CUT: u64 = 257;
/// A shorter run of equal bytes costs more to describe than to repeat.
const SHORTEST_KEPT_RUN: usize = 3;

#[derive(Clone, Debug)]
pub struct LogEntry {
    pub record: Record,
    pub test: Option<u64>,
    /// The number of branches at which more than one outcome was possible. Rebuilding cannot tell without a solver.
    pub depth: Option<u32>,
    /// Why the path was cut. Rebuilding cannot tell when the reason was a budget.
    pub cut: Option<String>,
}

/// Encodes entries into a buffer that its owner empties into a file.
pub struct LogEncoder {
    pending: Vec<u8>,
    entry: Vec<u8>,
    previous_model: Vec<u8>,
}

impl Default for LogEncoder {
    fn default() -> Self {
        Self { pending: [MAGIC, &[VERSION]].concat(), entry: Vec::new(), previous_model: Vec::new() }
    }
}

impl LogEncoder {
    /// For a log that already has its header.
    pub fn continuing() -> Self {
        Self { pending: Vec::new(), ..Self::default() }
    }

    pub fn append(&mut self, record: &Record, test: Option<u64>, depth: u32, cut: Option<&str>) {
        let entry = &mut self.entry;
        entry.clear();
        let ending = match record.ending {
            Ending::Exited(status) => status.into(),
            Ending::Stopped => STOPPED,
            Ending::Cut => CUT,
        };
        for number in [test.unwrap_or(0), ending, record.instructions, record.faults, depth.into()] {
            put_number(entry, number);
        }
        put_string(entry, cut.unwrap_or_default().as_bytes());
        put_number(entry, record.schedule.len() as u64);
        entry.extend(record.schedule.iter().map(|choice| choice.0));
        put_changes(entry, &self.previous_model, record.model.bytes());
        self.previous_model.clear();
        self.previous_model.extend(record.model.bytes());
        put_string(&mut self.pending, entry);
    }

    pub fn pending_bytes(&self) -> usize {
        self.pending.len()
    }

    pub fn flush(&mut self, file: &mut impl io::Write) -> io::Result<()> {
        let written = file.write_all(&self.pending);
        self.pending.clear();
        written
    }
}

pub(crate) fn put_changes(entry: &mut Vec<u8>, previous: &[u8], model: &[u8]) {
    let equal_run = |at: usize, most: usize| {
        let before = previous.get(at..).unwrap_or_default();
        before.iter().zip(&model[at..]).take(most).take_while(|(old, new)| old == new).count()
    };
    let mut at = 0;
    while at < model.len() {
        let kept = equal_run(at, usize::MAX);
        let start = at + kept;
        at = (start..model.len())
            .find(|&end| equal_run(end, SHORTEST_KEPT_RUN) == SHORTEST_KEPT_RUN)
            .unwrap_or(model.len());
        put_number(entry, kept as u64);
        put_string(entry, &model[start..at]);
    }
}

pub(crate) fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

pub(crate) fn put_string(bytes: &mut Vec<u8>, string: &[u8]) {
    put_number(bytes, string.len() as u64);
    bytes.extend(string);
}

#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error("it is not a log of paths")]
    NotALog,
    #[error("it has version {0}, and this everypath reads versions up to {VERSION}")]
    UnknownVersion(u8),
    #[error("its entry {0} is damaged")]
    Damaged(u64),
    #[error(transparent)]
    Unreadable(#[from] io::Error),
}

/// Yields a log's entries. A torn tail, which a full disk or a crash leaves, ends the log quietly.
pub struct LogReader<R> {
    file: R,
    version: u8,
    previous_model: Vec<u8>,
    entries: u64,
    finished: bool,
}

impl<R: BufRead> LogReader<R> {
    pub fn new(mut file: R) -> Result<Self, LogError> {
        let mut header = Vec::new();
        file.by_ref().take(MAGIC.len() as u64 + 1).read_to_end(&mut header)?;
        let version = match header.strip_prefix(MAGIC) {
            Some(&[version @ 1..=VERSION]) => version,
            Some(&[version]) => return Err(LogError::UnknownVersion(version)),
            None if !MAGIC.starts_with(&header) => return Err(LogError::NotALog),
            _ => VERSION,
        };
        Ok(Self { file, version, previous_model: Vec::new(), entries: 0, finished: false })
    }

    fn decode(&mut self, mut entry: &[u8]) -> io::Result<LogEntry> {
        let entry = &mut entry;
        let test = Some(take_number(entry)?).filter(|&number| number != 0);
        let ending = match take_number(entry)? {
            STOPPED => Ending::Stopped,
            CUT => Ending::Cut,
            status => Ending::Exited(status.try_into().map_err(|_| io::ErrorKind::InvalidData)?),
        };
        let (instructions, faults) = (take_number(entry)?, take_number(entry)?);
        let depth = (self.version > 1).then(|| take_number(entry)).transpose()?;
        let depth = depth.map(u32::try_from).transpose().map_err(|_| io::ErrorKind::InvalidData)?;
        let cut = Some(String::from_utf8_lossy(&take_string(entry)?).into_owned());
        let schedule = if self.version > 2 { take_string(entry)? } else { Vec::new() };
        let (model, schedule) =
            (take_changes(entry, &self.previous_model)?, schedule.into_iter().map(Choice).collect());
        self.previous_model.clone_from(&model);
        let record = Record { model: Model::from_bytes(model), ending, instructions, faults, schedule };
        Ok(LogEntry { record, test, depth, cut: cut.filter(|reason| !reason.is_empty()) })
    }
}

impl<R: BufRead> Iterator for LogReader<R> {
    type Item = Result<LogEntry, LogError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        self.entries += 1;
        let next = match take_string(&mut self.file) {
            // Some file systems fill the part of a file that never reached the disk with zeros.
            Ok(entry) if entry.is_empty() => None,
            Ok(entry) => Some(self.decode(&entry).map_err(|_| LogError::Damaged(self.entries))),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => None,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                Some(Err(LogError::Damaged(self.entries)))
            }
            Err(error) => Some(Err(error.into())),
        };
        self.finished = !matches!(next, Some(Ok(_)));
        next
    }
}

pub(crate) fn take_changes(mut changes: &[u8], previous: &[u8]) -> io::Result<Vec<u8>> {
    let mut model = Vec::new();
    while !changes.is_empty() {
        let before = previous.get(model.len()..).unwrap_or_default();
        let kept = usize::try_from(take_number(&mut changes)?).ok().and_then(|length| before.get(..length));
        model.extend(kept.ok_or(io::ErrorKind::InvalidData)?);
        model.extend(take_string(&mut changes)?);
    }
    Ok(model)
}

pub(crate) fn take_number(bytes: &mut impl Read) -> io::Result<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let mut byte = [0];
        bytes.read_exact(&mut byte)?;
        number |= u64::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 {
            return Ok(number);
        }
    }
    Err(io::ErrorKind::InvalidData.into())
}

pub(crate) fn take_string(bytes: &mut impl Read) -> io::Result<Vec<u8>> {
    let length = take_number(bytes)?;
    let mut string = Vec::new();
    if bytes.take(length).read_to_end(&mut string)? as u64 == length {
        Ok(string)
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}
