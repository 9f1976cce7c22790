//! The values of one type as MessagePack, cut into frames.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::blob_vec::BlobVec;
use super::boxed::Boxed;
use super::value_runs::{Holder, ValueRuns};
use crate::codec::digest::Digest;
use crate::codec::lost_fields::lost_fields;
use crate::codec::{Codec, DecodeFn, Decoded};
use crate::error::{Error, SaveError, SaveErrorKind};
use crate::meta::data::Namespace;
use crate::meta::saved_name::SavedName;
use crate::meta::type_info::TypeInfo;

/// A frame ends with the first value that makes it so long. It then stays in the cache while it is checked.
const FRAME_BYTES: usize = 1 << 16;

/// What a file says of some values, ahead of their frames.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Head {
    /// `None` for the values of a system.
    pub(crate) kind: Option<Namespace>,
    pub(crate) name: String,
    version: u32,
    /// The number of values in each frame.
    pub(crate) counts: Vec<u32>,
    /// For the values of a system, their part of a checksum. A load cannot decode them at once.
    pub(crate) digest: Option<u64>,
}

/// Invariant: there is a frame for each count.
#[derive(Clone)]
pub(crate) struct Encoded {
    pub(crate) head: Head,
    pub(crate) frames: Vec<Vec<u8>>,
}

/// The error for a value of `name` that cannot be `action`.
pub(crate) fn unfit(name: &str, action: &str, reason: impl core::fmt::Display) -> Error {
    let message = format_args!("`{name}` cannot be {action}: {reason}");
    SaveError::new(SaveErrorKind::Value, message).into()
}

/// The codec of `ty`, or else an error that says what cannot be done with `name`.
pub(crate) fn codec_of(ty: &TypeInfo, name: &str, action: &str) -> Result<&'static Codec, Error> {
    ty.vtable.codec.ok_or_else(|| {
        let reason = format_args!(
            "derive `Serialize` and `Deserialize` for `{}` (a generic type or system also needs the option \
             `serde`), or give it the option `transient`",
            (ty.name)()
        );
        unfit(name, action, reason)
    })
}

impl ValueRuns<'_> {
    /// What a save calls them.
    pub(crate) fn name(&self) -> String {
        match self.holder {
            Holder::State(system) => SavedName::System(system.ty).to_string(),
            Holder::Local(system, local) => format!("{}.{local}", SavedName::System(system.ty)),
            _ => SavedName::Data(self.ty().data).to_string(),
        }
    }

    /// Adds the values to `digest`, `step` at a time, and calls `after` each time.
    pub(crate) fn digest(
        &self,
        digest: &mut Digest,
        step: usize,
        mut after: impl FnMut(&mut Digest),
    ) -> Result<(), Error> {
        let (name, size) = (self.name(), self.ty().layout.size());
        let codec = codec_of(self.ty(), &name, "in a checksum")?;
        for (first, count) in self.runs() {
            for start in (0..count).step_by(step) {
                // SAFETY: these are values of the run, and the codec is their type's.
                unsafe { (codec.digest)(first.add(start * size), step.min(count - start), digest) }
                    .map_err(|reason| unfit(&name, "in a checksum", reason))?;
                after(digest);
            }
        }
        Ok(())
    }

    /// Their part of a checksum.
    pub(crate) fn hash(&self) -> Result<u64, Error> {
        let mut digest = Digest::default();
        self.digest(&mut digest, usize::MAX, |_| {})?;
        Ok(digest.finish())
    }
}

impl Encoded {
    /// Encodes `values`, and fails unless they can be decoded again.
    pub(crate) fn of(values: &ValueRuns<'_>) -> Result<Self, Error> {
        let (ty, name) = (values.ty(), values.name());
        let codec = codec_of(ty, &name, "saved")?;
        let is_of_system = matches!(values.holder, Holder::State(_) | Holder::Local(..));
        let mut head = Head {
            kind: (!is_of_system).then(|| ty.data.namespace()),
            version: ty.vtable.versions.current,
            counts: Vec::new(),
            digest: is_of_system.then(|| values.hash()).transpose()?,
            name,
        };
        let (mut frames, mut bytes, mut trial) = (Vec::new(), Vec::new(), Decoder::new(&head, ty)?);
        let (mut in_frame, mut left) = (0, values.count());
        for (mut next, mut count) in values.runs() {
            while count > 0 {
                // SAFETY: these are the last values of the run, and the codec is their type's.
                let done = unsafe { (codec.encode)(next, count, &mut bytes, FRAME_BYTES) }
                    .map_err(|reason| unfit(&head.name, "saved", reason))?;
                next = next.wrapping_add(done * ty.layout.size());
                (count, left, in_frame) = (count - done, left - done, in_frame + done as u32);
                if bytes.len() >= FRAME_BYTES || left == 0 {
                    trial.try_out(in_frame, &bytes)?;
                    head.counts.push(core::mem::take(&mut in_frame));
                    frames.push(bytes.clone());
                    bytes.clear();
                }
            }
        }
        Ok(Self { head, frames })
    }

    /// Adds to `unknown` the fields that `ty` does not have.
    pub(crate) fn decode(
        &self,
        ty: &'static TypeInfo,
        unknown: &mut BTreeSet<String>,
    ) -> Result<BlobVec, Error> {
        let mut decoder = Decoder::new(&self.head, ty)?;
        for (count, frame) in self.head.counts.iter().zip(&self.frames) {
            decoder.add(*count, frame)?;
        }
        Ok(decoder.finish(unknown))
    }
}

/// Decodes the frames of one [`Head`], in turn.
pub(crate) struct Decoder {
    name: String,
    decode: DecodeFn,
    /// The type's own codec, unless the values are of an older version.
    codec: Option<&'static Codec>,
    values: BlobVec,
    ignored: BTreeSet<String>,
}

impl Decoder {
    pub(crate) fn new(head: &Head, ty: &'static TypeInfo) -> Result<Self, Error> {
        let (name, saved, current) = (&head.name, head.version, ty.vtable.versions.current);
        let codec = (saved == current)
            .then(|| codec_of(ty, name, "loaded"))
            .transpose()?;
        let upgrade = ty
            .vtable
            .versions
            .upgrades
            .iter()
            .find(|it| it.version == saved);
        let decode = codec.map(|it| it.decode).or(upgrade.map(|it| it.decode));
        let decode = decode.ok_or_else(|| {
            let fix = match saved < current {
                true => format!("add `upgrades({saved} = OldType)` to its options"),
                false => "the save is from a later program".to_owned(),
            };
            let message = format_args!(
                "`{name}` was saved in version {saved}, and is in version {current} now: {fix}"
            );
            SaveError::new(SaveErrorKind::Version, message)
        })?;
        Ok(Self {
            name: name.clone(),
            decode,
            codec,
            values: BlobVec::new(ty),
            ignored: BTreeSet::new(),
        })
    }

    /// Makes room for the values of `head`, as far as `trusted_bytes` reach, and uses those up.
    pub(crate) fn expect(&mut self, head: &Head, trusted_bytes: &mut usize) {
        let size = self.values.ty().layout.size().max(1);
        let count = head
            .counts
            .iter()
            .fold(0_usize, |sum, it| sum.saturating_add(*it as usize));
        let count = count.min(*trusted_bytes / size);
        *trusted_bytes -= count * size;
        self.values.reserve(count);
    }

    pub(crate) fn add(&mut self, count: u32, frame: &[u8]) -> Result<(), Error> {
        self.read(count, frame).map_err(|reason| {
            let advice =
                "If its definition has changed, raise its `version` and give it `upgrades`";
            unfit(&self.name, "loaded", format_args!("{reason}. {advice}"))
        })
    }

    /// Fails where a load of this frame would, and keeps no value.
    fn try_out(&mut self, count: u32, frame: &[u8]) -> Result<(), Error> {
        let read = self.read(count, frame);
        self.values.truncate(0);
        let reason = match (read, self.ignored.first()) {
            (Ok(()), None) => return Ok(()),
            (Ok(()), Some(field)) => format!("it writes the field `{field}`, and does not read it"),
            (Err(reason), _) => format!("it does not decode again: {reason}"),
        };
        Err(unfit(&self.name, "saved", reason))
    }

    fn read(&mut self, count: u32, frame: &[u8]) -> Result<(), String> {
        if count as usize > frame.len() {
            return Err("its frame is too short for its values".into());
        }
        // SAFETY: `new` took the function from the type of `values`.
        let decoded = unsafe { decode_into(&mut self.values, self.decode, count as usize, frame) }?;
        self.ignored.extend(decoded.ignored);
        if let Some(codec) = self.codec.filter(|_| decoded.is_buffered) {
            self.ignored.extend(lost_fields(frame, |bytes| {
                let (mut values, mut again) = (BlobVec::new(self.values.ty()), Vec::new());
                // SAFETY: the codec is that of the type of `values`, which are all live.
                unsafe {
                    decode_into(&mut values, codec.decode, count as usize, bytes).ok()?;
                    (codec.encode)(values.at(0), values.len(), &mut again, usize::MAX).ok()?;
                }
                Some(again)
            }));
        }
        Ok(())
    }

    /// Adds to `unknown` the fields that the type does not have.
    pub(crate) fn finish(self, unknown: &mut BTreeSet<String>) -> BlobVec {
        unknown.extend(
            self.ignored
                .iter()
                .map(|field| format!("{}.{field}", self.name)),
        );
        self.values
    }
}

/// # Safety
/// `decode` belongs to the type of `values`.
unsafe fn decode_into(
    values: &mut BlobVec,
    decode: DecodeFn,
    count: usize,
    bytes: &[u8],
) -> Result<Decoded, String> {
    let (mut decoded, mut outcome) = (Decoded::default(), Ok(()));
    // SAFETY: there is room for `count` values of the function's type, and it counts those that it writes.
    unsafe {
        values.extend_with(count, |room| {
            outcome = decode(bytes, count, room, &mut decoded);
            decoded.count
        });
    }
    outcome.map(|()| decoded)
}

impl Boxed {
    /// The value as MessagePack.
    pub(crate) fn encode(&self) -> Result<Vec<u8>, Error> {
        let encoded = Encoded::of(&ValueRuns::of_boxed(self.ty(), self, Holder::World))?;
        Ok(encoded.frames.concat())
    }
}
