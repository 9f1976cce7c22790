//! Stand-ins for `for`, `Vec`, `HashMap` and `BinaryHeap`, which constant evaluation lacks.

/// A `for` loop over a slice or a parenthesised range, for use in a `const fn`.
macro_rules! each {
    (for $index:ident in ($start:tt..$($end:tt)+) $body:block) => {{
        let (mut next, end) = ($start, $($end)+);
        while next < end {
            let $index = next;
            next += 1;
            $body
        }
    }};
    (for $item:pat in $($slice:ident).+ $(($($argument:expr),*))? $body:block) => {{
        let mut rest: &[_] = $($slice).+ $(($($argument),*))?;
        while let [$item, tail @ ..] = rest {
            rest = tail;
            $body
        }
    }};
}

/// The `?` operator, for a `Result` in a `const fn`.
macro_rules! attempt {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}

/// Returns from the function if a search found something.
macro_rules! found {
    ($option:expr) => {
        if let Some(found) = $option {
            return Some(found);
        }
    };
}

pub(super) use {attempt, each, found};

/// A list in borrowed memory. It keeps counting when it is full, so the code that fills one can
/// also measure how much room is needed.
pub(super) struct Buffer<'a, T> {
    pub(super) items: &'a mut [T],
    pub(super) len: usize,
    /// The length of `items`. Asking a slice costs the interpreter two calls.
    room: usize,
}

impl<'a, T: Copy> Buffer<'a, T> {
    pub(super) const fn new(items: &'a mut [T]) -> Self {
        Self {
            room: items.len(),
            items,
            len: 0,
        }
    }

    /// Appends `item` if there is room, and returns its position.
    pub(super) const fn push(&mut self, item: T) -> usize {
        let position = self.len;
        if position < self.room {
            self.items[position] = item;
        }
        self.len = position + 1;
        position
    }

    pub(super) const fn overflowed(&self) -> bool {
        self.len > self.room
    }

    /// The items. Panics if it has overflowed.
    pub(super) const fn as_slice(&self) -> &[T] {
        self.items.split_at(self.len).0
    }
}

/// The absence of an index, where an `Option` would slow the innermost loops.
pub(super) const NONE: usize = usize::MAX;

/// A map from keys to indices. It must have more cells than it gets keys.
pub(super) struct KeyMap<'a> {
    cells: &'a mut [(u128, usize)],
    len: usize,
}

impl<'a> KeyMap<'a> {
    pub(super) const VACANT: (u128, usize) = (0, NONE);

    /// `cells` must all be [`Self::VACANT`].
    pub(super) const fn new(cells: &'a mut [(u128, usize)]) -> Self {
        Self {
            len: cells.len(),
            cells,
        }
    }

    /// The index of `key`. A new key gets `fresh`, which may be [`NONE`] to leave it out.
    pub(super) const fn index(&mut self, key: u128, fresh: usize) -> usize {
        let mut position = (key ^ (key >> 96)) as usize % self.len;
        loop {
            let cell = &mut self.cells[position];
            if cell.1 == NONE {
                *cell = (key, fresh);
            }
            if cell.0 == key {
                return cell.1;
            }
            position = (position + 1) % self.len;
        }
    }
}

/// A queue that yields its least item first.
pub(super) struct Heap<'a>(pub(super) Buffer<'a, u64>);

impl Heap<'_> {
    pub(super) const fn push(&mut self, item: u64) {
        let mut hole = self.0.push(item);
        let items = &mut *self.0.items;
        while hole > 0 && items[(hole - 1) / 2] > item {
            items[hole] = items[(hole - 1) / 2];
            hole = (hole - 1) / 2;
        }
        items[hole] = item;
    }

    pub(super) const fn pop(&mut self) -> Option<u64> {
        if self.0.len == 0 {
            return None;
        }
        self.0.len -= 1;
        let (items, len) = (&mut *self.0.items, self.0.len);
        let (least, last) = (items[0], items[len]);
        let mut hole = 0;
        loop {
            let mut child = 2 * hole + 1;
            if child + 1 < len && items[child + 1] < items[child] {
                child += 1;
            }
            if child >= len || items[child] >= last {
                items[hole] = last;
                return Some(least);
            }
            items[hole] = items[child];
            hole = child;
        }
    }
}
