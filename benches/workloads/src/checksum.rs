//! A digest of a contender's data.

use std::iter::Sum;

/// A digest of a contender's data. Sum those of the entities: their order does not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checksum(u64);

impl Checksum {
    /// The digest of one number.
    pub fn of(value: u64) -> Self {
        Self(fastrand::Rng::with_seed(value).u64(..))
    }

    /// The digest of the exact bits of `values`, in their order.
    pub fn of_floats(values: &[f32]) -> Self {
        let digests = values.iter().map(|value| Self(value.to_bits().into()));
        digests.fold(Self::default(), Self::then)
    }

    /// The digest of `self` followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self::of(self.0.rotate_left(32) ^ next.0)
    }
}

impl Sum for Checksum {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        Self(parts.fold(0, |sum, part| sum.wrapping_add(part.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::Checksum;

    fn digest(entities: &[[f32; 2]]) -> Checksum {
        entities.iter().map(|row| Checksum::of_floats(row)).sum()
    }

    #[test]
    fn the_order_of_entities_does_not_matter() {
        let (a, b) = ([1.0, 2.0], [3.0, 4.0]);
        assert_eq!(digest(&[a, b]), digest(&[b, a]));
    }

    #[test]
    fn a_changed_bit_a_moved_value_and_a_missing_entity_all_show() {
        let right = digest(&[[1.0, 2.0], [0.0, 0.0]]);
        assert_ne!(right, digest(&[[1.0, 2f32.next_up()], [0.0, 0.0]]));
        assert_ne!(right, digest(&[[1.0, 0.0], [0.0, 2.0]]));
        assert_ne!(right, digest(&[[1.0, 2.0]]));
    }
}
