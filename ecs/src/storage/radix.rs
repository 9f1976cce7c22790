//! Sorting by a small integer key, with no comparisons and no allocation of its own.

use super::entities::Location;

/// The widest digit, in bits.
const WIDEST: u32 = 12;

/// Sorts `items` by table and then by row, and keeps the order of those in one row.
pub(crate) fn sort_by_location<T: Copy>(
    items: &mut Vec<T>,
    spare: &mut Vec<T>,
    at: impl Fn(&T) -> Location,
) {
    let Some(first) = items.first().map(&at) else {
        return;
    };
    // Bits in which all tables, or all rows, agree need no sorting.
    let (tables, rows) = items.iter().map(&at).fold((0, 0), |(tables, rows), it| {
        (tables | it.table.0 ^ first.table.0, rows | it.row() as u32)
    });
    let [table_bits, row_bits] = [tables, rows].map(|it| u32::BITS - it.leading_zeros());
    let key = |it: &T| u64::from(at(it).table.0) << row_bits | at(it).row() as u64;
    radix_sort(items, spare, table_bits + row_bits, key);
}

/// Sorts `items` by the low `bits` of their keys, and keeps the order of equal ones. `spare` is a
/// buffer that keeps its memory.
#[inline]
pub(crate) fn radix_sort<T: Copy>(
    items: &mut Vec<T>,
    spare: &mut Vec<T>,
    bits: u32,
    key: impl Fn(&T) -> u64,
) {
    if bits == 0 {
        return;
    }
    if !(256..u32::MAX as usize).contains(&items.len()) {
        return items.sort_by_key(key);
    }
    let passes = bits.div_ceil(WIDEST.min(items.len().ilog2() + 1));
    let width = bits.div_ceil(passes);
    let mut offsets = [0u32; 1 << WIDEST];
    spare.reserve_exact(items.capacity().saturating_sub(spare.len()));
    spare.resize(items.len(), items[0]);
    for shift in (0..passes).map(|pass| pass * width) {
        // The second mask shows the compiler that the digit is in bounds.
        let digit =
            |item: &T| (key(item) >> shift) as usize & ((1 << width) - 1) & ((1 << WIDEST) - 1);
        offsets[..1 << width].fill(0);
        for item in &*items {
            offsets[digit(item)] += 1;
        }
        let mut sum = 0;
        for offset in &mut offsets[..1 << width] {
            sum += core::mem::replace(offset, sum);
        }
        let sorted = &mut spare[..];
        for item in &*items {
            let offset = &mut offsets[digit(item)];
            sorted[*offset as usize] = *item;
            *offset += 1;
        }
        core::mem::swap(items, spare);
    }
}
