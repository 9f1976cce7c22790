//! The outermost layer of a file: its header, and frames that each have a length and a checksum.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::{SaveError, SaveErrorKind};

/// As in PNG, its first byte is no text, and its last ones show a conversion of line ends.
const MAGIC: [u8; 8] = *b"\x89ECS\r\n\x1a\n";
const VERSION: u64 = 1;

/// The checksum of all that came so far. Each is the seed of the next, so no part can change its place.
#[derive(Default)]
struct Chain(u64);

impl Chain {
    fn add(&mut self, bytes: &[u8]) -> [u8; 8] {
        self.0 = xxh3_64_with_seed(bytes, self.0);
        self.0.to_le_bytes()
    }
}

pub(super) struct FrameWriter<W> {
    output: W,
    chain: Chain,
}

impl<W: Write> FrameWriter<W> {
    pub(super) fn new(mut output: W) -> io::Result<Self> {
        output.write_all(&MAGIC)?;
        let mut writer = Self {
            output,
            chain: Chain::default(),
        };
        writer.checked(&VERSION.to_le_bytes())?;
        Ok(writer)
    }

    fn checked(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.output.write_all(bytes)?;
        self.output.write_all(&self.chain.add(bytes))
    }

    pub(super) fn frame(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.checked(&(bytes.len() as u64).to_le_bytes())?;
        self.checked(bytes)
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// It reads no byte beyond the frames that it is asked for.
pub(super) struct FrameReader<R> {
    input: R,
    chain: Chain,
}

impl<R: Read> FrameReader<R> {
    pub(super) fn new(input: R) -> Result<Self, SaveError> {
        let mut reader = Self {
            input,
            chain: Chain::default(),
        };
        let mut start = Vec::new();
        let whole = reader.exactly(MAGIC.len() as u64, &mut start);
        if !MAGIC.starts_with(&start) {
            return Err(SaveError::new(
                SaveErrorKind::NotASave,
                "the file is not a save of `ecs`",
            ));
        }
        whole?;
        match reader.number()? {
            VERSION => Ok(reader),
            0 => Err(SaveError::invalid("there is no format version 0")),
            version => {
                let message = format_args!(
                    "the save has format version {version}, which is newer than version {VERSION}: update the program"
                );
                Err(SaveError::new(SaveErrorKind::NewerFormat, message))
            }
        }
    }

    /// Replaces `bytes` with the next `len`. It allocates only for those that are there.
    fn exactly(&mut self, len: u64, bytes: &mut Vec<u8>) -> Result<(), SaveError> {
        bytes.clear();
        let read = (&mut self.input).take(len).read_to_end(bytes);
        if read.map_err(|error| SaveError::io("read the save", error))? as u64 != len {
            return Err(SaveError::new(
                SaveErrorKind::CutShort,
                "the save is cut short",
            ));
        }
        Ok(())
    }

    fn checked(&mut self, len: u64, bytes: &mut Vec<u8>) -> Result<(), SaveError> {
        self.exactly(len.saturating_add(8), bytes)?;
        let (payload, checksum) = bytes.split_at(len as usize);
        if checksum != self.chain.add(payload) {
            let message = "the save is damaged: it does not match its checksum";
            return Err(SaveError::new(SaveErrorKind::Damaged, message));
        }
        bytes.truncate(len as usize);
        Ok(())
    }

    fn number(&mut self) -> Result<u64, SaveError> {
        let mut bytes = Vec::with_capacity(16);
        self.checked(8, &mut bytes)?;
        Ok(u64::from_le_bytes(
            bytes.try_into().expect("there are eight"),
        ))
    }

    /// Replaces `bytes` with the next frame.
    pub(super) fn frame(&mut self, bytes: &mut Vec<u8>) -> Result<(), SaveError> {
        let len = self.number()?;
        self.checked(len, bytes)
    }
}
