//! Taking a save apart and putting it together again with the right checksums, as the manual specifies it.

use rmpv::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The frames of a save.
pub fn frames(save: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut frames) = (&save[24..], Vec::new());
    while let Some((len, _)) = rest.split_first_chunk() {
        let len = u64::from_le_bytes(*len) as usize;
        frames.push(rest[16..][..len].to_vec());
        rest = &rest[16 + len + 8..];
    }
    frames
}

/// A save of this version, with frames that claim these lengths.
pub fn assemble<'a>(version: u64, frames: impl IntoIterator<Item = (u64, &'a [u8])>) -> Vec<u8> {
    let (mut save, mut checksum) = (b"\x89ECS\r\n\x1a\n".to_vec(), 0);
    let mut add = |bytes: &[u8]| {
        checksum = xxh3_64_with_seed(bytes, checksum);
        save.extend([bytes, &checksum.to_le_bytes()].concat());
    };
    add(&version.to_le_bytes());
    for (len, frame) in frames {
        add(&len.to_le_bytes());
        add(frame);
    }
    save
}

pub fn join(frames: &[Vec<u8>]) -> Vec<u8> {
    assemble(1, frames.iter().map(|it| (it.len() as u64, &it[..])))
}

/// A save as values: its contents, and a list for each later frame.
#[derive(Clone)]
pub struct Parts {
    pub contents: Value,
    pub frames: Vec<Vec<Value>>,
}

impl Parts {
    pub fn of(save: &[u8]) -> Self {
        let parse = |frame: Vec<u8>| {
            let mut rest = &frame[..];
            Vec::from_iter(std::iter::from_fn(|| {
                rmpv::decode::read_value(&mut rest).ok()
            }))
        };
        let mut frames: Vec<_> = frames(save).into_iter().map(parse).collect();
        let contents = frames.remove(0).remove(0);
        Self { contents, frames }
    }

    pub fn to_frames(&self) -> Vec<Vec<u8>> {
        let encode = |values: &[Value]| {
            let mut bytes = Vec::new();
            values
                .iter()
                .for_each(|it| rmpv::encode::write_value(&mut bytes, it).unwrap());
            bytes
        };
        let first = std::slice::from_ref(&self.contents);
        [first]
            .into_iter()
            .chain(self.frames.iter().map(|it| &it[..]))
            .map(encode)
            .collect()
    }

    pub fn to_save(&self) -> Vec<u8> {
        join(&self.to_frames())
    }

    /// The value at a path in the contents, such as `image.pairs.0`.
    pub fn at(&mut self, path: &str) -> &mut Value {
        path.split('.')
            .fold(&mut self.contents, |value, step| match value {
                Value::Array(items) => &mut items[step.parse::<usize>().unwrap()],
                Value::Map(entries) => {
                    let entry = entries
                        .iter_mut()
                        .find(|(key, _)| key.as_str() == Some(step));
                    &mut entry.unwrap_or_else(|| panic!("there is no `{step}`")).1
                }
                _ => panic!("`{step}` is inside a plain value"),
            })
    }

    pub fn list(&mut self, path: &str) -> &mut Vec<Value> {
        match self.at(path) {
            Value::Array(items) => items,
            _ => panic!("`{path}` is no list"),
        }
    }

    /// The position of each frame that has values of this name, in a save where all fit one frame.
    pub fn frames_of(&mut self, name: &str) -> Vec<usize> {
        let heads = self.list("values").iter().enumerate();
        heads
            .filter(|(_, it)| it["name"].as_str() == Some(name))
            .map(|(at, _)| at)
            .collect()
    }
}
