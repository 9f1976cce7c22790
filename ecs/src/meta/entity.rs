//! The id of an entity.

use core::fmt;
use core::num::NonZeroU32;

use super::keyed::keyed;

/// The id of an entity. It is never given to another entity of the same world.
///
/// Ids depend only on the spawns and despawns that happen, not on threads or timing. Their values
/// may change between releases.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub(crate) index: u32,
    pub(crate) generation: NonZeroU32,
}

impl Entity {
    /// An id that is never alive in any world, for a field that is filled in later. Every call treats
    /// it as a dead entity. Where "none" is a lasting state, `Option<Entity>` is no larger.
    // The allocator deals out only the indexes below this one.
    #[doc(alias("DANGLING", "null"))]
    pub const PLACEHOLDER: Self = Self {
        index: u32::MAX,
        generation: NonZeroU32::MAX,
    };

    /// The id as a number. Numbers compare as their ids do.
    pub const fn to_bits(self) -> u64 {
        (self.index as u64) << 32 | self.generation.get() as u64
    }

    /// Undoes [`to_bits`](Self::to_bits). Gives `None` for a number that no id has.
    pub const fn from_bits(bits: u64) -> Option<Self> {
        match NonZeroU32::new(bits as u32) {
            Some(generation) => Some(Self {
                index: (bits >> 32) as u32,
                generation,
            }),
            None => None,
        }
    }

    /// The slot, which no two live entities share.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.index as usize
    }

    #[inline]
    pub(crate) const fn first_in(index: u32) -> Self {
        Self {
            index,
            generation: NonZeroU32::MIN,
        }
    }
}

keyed!(built_in Entity);

/// An id is written as [its bits](Entity::to_bits), and in a prefab as its label.
#[cfg(feature = "serde")]
impl serde::Serialize for Entity {
    #[inline]
    fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        crate::codec::ids::serialize(self.to_bits(), output)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Entity {
    #[inline]
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let id = Self::from_bits(crate::codec::ids::deserialize(input)?);
        id.ok_or_else(|| serde::de::Error::custom("no entity has the generation 0"))
    }
}

/// The bytes of `entities`, which compare faster than the ids do field by field.
pub(crate) fn bytes_of(entities: &[Entity]) -> &[u8] {
    // SAFETY: an id is two `u32`s with no padding, so every byte is initialised. The result covers
    // the same memory as `entities`, for the same lifetime.
    unsafe { core::slice::from_raw_parts(entities.as_ptr().cast(), size_of_val(entities)) }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PLACEHOLDER => f.write_str("PLACEHOLDER"),
            Self { index, generation } => write!(f, "{index}v{generation}"),
        }
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entity({self})")
    }
}
