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

/// A list in borrowed memory. It keeps counting when it is full, so the code that fills one also
/// measures how much room is needed.
pub(super) struct Buffer<'a, T> {
    pub(super) items: &'a mut [T],
    pub(super) len: usize,
}

impl<'a, T: Copy> Buffer<'a, T> {
    pub(super) const fn new(items: &'a mut [T]) -> Self {
        Self { items, len: 0 }
    }

    /// Appends `item` if there is room, and returns its position.
    pub(super) const fn push(&mut self, item: T) -> usize {
        let position = self.len;
        if position < self.items.len() {
            self.items[position] = item;
        }
        self.len = position + 1;
        position
    }

    pub(super) const fn pop(&mut self) -> Option<T> {
        if self.len == 0 {
            return None;
        }
        self.len -= 1;
        Some(self.items[self.len])
    }

    pub(super) const fn overflowed(&self) -> bool {
        self.len > self.items.len()
    }

    /// The items. Panics if it has overflowed.
    pub(super) const fn as_slice(&self) -> &[T] {
        self.items.split_at(self.len).0
    }
}
