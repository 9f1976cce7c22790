//! Writing a save, and loading one.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::catalog::{Catalog, required_by, value_type};
use super::frames::{FrameReader, FrameWriter};
use crate::codec::decode_strictly;
use crate::error::{Error, SaveError, SaveErrorKind};
use crate::meta::data::Data;
use crate::meta::saved_name::SavedName;
use crate::meta::type_info::TypeInfo;
use crate::snapshot::image::{Image, check_ready};
use crate::solver::state::ScheduleState;
use crate::storage::encoded::{Decoder, Encoded, Head, codec_of};
use crate::storage::loader::{Kept, Loader, Origin};
use crate::storage::paged::count_pages;
use crate::storage::saver::{Keeper, Purpose, ValuesId};
use crate::storage::value_runs::ValueRuns;
use crate::world::World;

/// The first frame of a file. The frames of the values follow in their order.
#[derive(Serialize, Deserialize)]
struct Contents {
    values: Vec<Head>,
    /// Each component that requires another, with that one.
    requires: Vec<[SavedName; 2]>,
    image: Image,
}

/// A save that is whole, and that nothing has been written of.
pub(super) struct Save {
    frames: Vec<Vec<u8>>,
}

struct Encoder<'a> {
    catalog: &'a Catalog,
    /// The types that a load would need, and the catalog lacks. One error names them all.
    unknown: Vec<&'static TypeInfo>,
    /// What has values and no serde, by its name. One error names them all.
    without_serde: Vec<(String, &'static TypeInfo)>,
    heads: Vec<Head>,
    frames: Vec<Vec<u8>>,
}

impl Encoder<'_> {
    fn add(&mut self, encoded: Encoded) -> ValuesId {
        self.heads.push(encoded.head);
        self.frames.extend(encoded.frames);
        ValuesId(self.heads.len() as u32 - 1)
    }
}

impl Keeper for Encoder<'_> {
    fn purpose(&self) -> Purpose {
        Purpose::File
    }

    fn keep(&mut self, values: &ValueRuns<'_>) -> Result<Option<ValuesId>, Error> {
        // A load must know a `transient` component or tuple too, to make its defaults.
        let is_needed = values.is_on_entities() || values.is_of_world() && !values.is_transient();
        if is_needed && !self.catalog.knows(values.ty().data) {
            self.unknown.push(values.ty());
            return Ok(None);
        }
        if !values.is_transient() && values.ty().vtable.codec.is_none() {
            self.without_serde.push((values.name(), values.ty()));
            return Ok(None);
        }
        (!values.is_transient())
            .then(|| Ok(self.add(Encoded::of(values)?)))
            .transpose()
    }

    fn keep_encoded(&mut self, values: &Arc<Encoded>) -> ValuesId {
        self.add(Encoded::clone(values))
    }

    fn name(&self, data: &'static Data) -> SavedName {
        self.catalog.name(data)
    }

    fn knows(&self, data: &Data) -> bool {
        self.catalog.knows(data)
    }
}

impl Save {
    pub(super) fn of(
        catalog: &Catalog,
        solver: &ScheduleState,
        world: &World,
    ) -> Result<Self, Error> {
        let mut encoder = Encoder {
            catalog,
            unknown: Vec::new(),
            without_serde: Vec::new(),
            heads: Vec::new(),
            frames: vec![Vec::new()],
        };
        let image = Image::of(solver, world, &mut encoder);
        catalog.require(&encoder.unknown, "saved")?;
        if let [(name, ty), others @ ..] = &encoder.without_serde[..] {
            let others: BTreeSet<_> = others
                .iter()
                .map(|(it, _)| it)
                .filter(|it| *it != name)
                .collect();
            let names = others
                .into_iter()
                .fold(name.clone(), |all, it| format!("{all}`, `{it}"));
            codec_of(ty, &names, "saved")?;
        }
        let image = image?;
        if count_pages(image.storage.entities().map(|it| it.index())) > image.storage.most_pages() {
            let message =
                "the world cannot be saved: its ids lie further apart than a load accepts";
            return Err(SaveError::new(SaveErrorKind::Value, message).into());
        }
        let pairs = catalog
            .all
            .iter()
            .flat_map(|it| required_by(it).map(move |required| [*it, required]));
        let mut requires: Vec<_> = pairs.map(|it| it.map(|it| catalog.name(it))).collect();
        requires.sort_by_cached_key(|it| it.each_ref().map(SavedName::text));
        let contents = Contents {
            values: encoder.heads,
            requires,
            image,
        };
        let mut frames = encoder.frames;
        frames[0].reserve(9 * contents.image.storage.len() + 4096);
        rmp_serde::encode::write_named(&mut frames[0], &contents)
            .expect("a description is plain data");
        Ok(Self { frames })
    }

    /// Frees each frame once it is written.
    pub(super) fn write(self, output: &mut dyn Write) -> io::Result<()> {
        let mut writer = FrameWriter::new(output)?;
        self.frames
            .into_iter()
            .try_for_each(|it| writer.frame(&it))?;
        writer.finish()
    }
}

/// Loads one save, and gives the names that it has passed over. Unless `is_lossy`, it fails for those.
pub(super) fn load(
    catalog: &Catalog,
    solver: &mut ScheduleState,
    world: &mut World,
    input: &mut dyn Read,
    is_lossy: bool,
) -> Result<Vec<String>, Error> {
    check_ready(solver, world)?;
    let (mut reader, mut frame) = (FrameReader::new(input)?, Vec::new());
    reader.frame(&mut frame)?;
    let Contents {
        values,
        requires,
        image,
    } = decode_strictly(&frame).map_err(SaveError::invalid)?;
    // Each entity has taken several bytes so far, which vouch for the room of its components.
    let mut trusted_bytes = 64 * frame.len();
    drop(frame);

    let (mut unknown, mut kept) = (BTreeSet::new(), Vec::new());
    for head in values {
        kept.push(read_values(
            head,
            catalog,
            &mut reader,
            &mut trusted_bytes,
            &mut unknown,
        )?);
    }
    let refuse = |unknown: &BTreeSet<String>| match is_lossy || unknown.is_empty() {
        true => Ok(()),
        false => Err(SaveError::unknown(unknown.iter().cloned())),
    };
    refuse(&unknown)?;

    let find = |namespace, name: &str| catalog.find(namespace, name);
    let mut loader = Loader::new(
        Origin::File(kept, &find),
        image.storage.now,
        world.storage.now(),
    );
    (loader.unknown, loader.is_lossy) = (unknown, is_lossy);
    let required = |holder: &Data, required: &Data| {
        requires
            .iter()
            .any(|[a, b]| a.is(holder.ty) && b.is(required.ty))
    };
    let revived = image.revive(solver, world, &mut loader, |world, saved, loader| {
        world.stage_entities(saved, &required, loader)
    })?;
    refuse(&loader.unknown)?;
    // SAFETY: it was just revived for these two, and its entities were staged.
    unsafe { revived.restore(solver, world) };
    Ok(loader.unknown.into_iter().collect())
}

/// Reads the frames of `head`, and decodes them if it is known what they hold.
fn read_values(
    head: Head,
    catalog: &Catalog,
    reader: &mut FrameReader<&mut dyn Read>,
    trusted_bytes: &mut usize,
    unknown: &mut BTreeSet<String>,
) -> Result<Kept, Error> {
    let mut frame = Vec::new();
    let Some(namespace) = head.kind else {
        let read = |_| reader.frame(&mut frame).map(|()| frame.clone());
        let frames = head.counts.iter().map(read).collect::<Result<_, _>>()?;
        return Ok(Kept::Encoded(Arc::new(Encoded { head, frames })));
    };
    let ty = catalog.find(namespace, &head.name).and_then(value_type);
    if ty.is_none() {
        unknown.insert(head.name.clone());
    }
    let mut decoder = (ty.filter(|it| !it.vtable.transient))
        .map(|it| Decoder::new(&head, it))
        .transpose()?;
    if let Some(decoder) = &mut decoder {
        decoder.expect(&head, trusted_bytes);
    }
    for count in &head.counts {
        reader.frame(&mut frame)?;
        decoder
            .iter_mut()
            .try_for_each(|it| it.add(*count, &frame))?;
    }
    Ok(decoder.map_or(Kept::Gone, |it| Kept::Values(it.finish(unknown))))
}
