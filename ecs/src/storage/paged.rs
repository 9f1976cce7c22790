//! An array that is indexed by entity slot, and holds memory only where it has values.
//!
//! Ids leave gaps, since a job that is split deals them out ahead of their use.

use super::bits::BitSet;

/// The number of values in a page.
const PAGE: usize = 1024;

/// How many pages the ids of a save may touch, if it lists so many.
pub(crate) const fn most_pages(listed: usize) -> usize {
    (1 << 14) + listed / 8
}

/// The number of pages that values at `indexes` take.
pub(crate) fn count_pages(indexes: impl Iterator<Item = usize>) -> usize {
    let mut seen = BitSet::default();
    let is_new = |page: &usize| {
        let is_new = !seen.contains(*page);
        seen.insert(*page);
        is_new
    };
    indexes.map(|index| index / PAGE).filter(is_new).count()
}

type Page<T> = Box<[T; PAGE]>;

/// A value that can say "none here".
pub(crate) trait Vacancy: Copy + PartialEq {
    const VACANT: Self;
}

/// A position in some list.
impl Vacancy for u32 {
    const VACANT: Self = u32::MAX;
}

impl<T: Copy + PartialEq> Vacancy for Option<T> {
    const VACANT: Self = None;
}

/// A value for every index. All are vacant at first.
///
/// Writes keep no counts. Pages that have become vacant are found when others are needed, and used again.
pub(crate) struct Paged<T> {
    pages: Vec<Option<Page<T>>>,
    /// Pages that hold only vacant values.
    spare: Vec<Page<T>>,
    /// How many more pages may be allocated before the next search for vacant ones.
    until_search: usize,
}

/// A borrow of a [`Paged`] that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Pages<'a, T>(&'a [Option<Page<T>>]);

impl<'a, T> Pages<'a, T> {
    /// The value at `index`, or `None` if its whole page is vacant.
    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> Option<&'a T> {
        Some(&self.0.get(index / PAGE)?.as_ref()?[index % PAGE])
    }
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self {
            pages: Vec::new(),
            spare: Vec::new(),
            until_search: 0,
        }
    }
}

impl<T: Vacancy> Clone for Paged<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.pages.clone_from(&source.pages);
        self.until_search = source.until_search;
    }
}

impl<T: Vacancy> Paged<T> {
    #[inline(always)]
    pub(crate) fn pages(&self) -> Pages<'_, T> {
        Pages(&self.pages)
    }

    /// The value at `index`, unless it is vacant.
    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<T> {
        let value = *self.pages().get(index)?;
        (value != T::VACANT).then_some(value)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, index: usize) -> &mut T {
        &mut self.page_mut(index / PAGE)[index % PAGE]
    }

    /// Makes the value at `index` vacant, and gives it unless it was.
    #[inline(always)]
    pub(crate) fn take(&mut self, index: usize) -> Option<T> {
        let page = self.pages.get_mut(index / PAGE)?.as_mut()?;
        let value = core::mem::replace(&mut page[index % PAGE], T::VACANT);
        (value != T::VACANT).then_some(value)
    }

    /// Sets `count` values from `first` on, each from its position among them.
    #[inline]
    pub(crate) fn fill(&mut self, first: usize, count: usize, value: impl Fn(usize) -> T) {
        let mut done = 0;
        while done < count {
            let rest = &mut self.page_mut((first + done) / PAGE)[(first + done) % PAGE..];
            let len = rest.len().min(count - done);
            for (slot, position) in rest[..len].iter_mut().zip(done..) {
                *slot = value(position);
            }
            done += len;
        }
    }

    /// Sets the value at each index. It looks a page up once for the indexes that follow each other in it.
    pub(crate) fn set_all(&mut self, values: impl Iterator<Item = (usize, T)>) {
        let mut values = values.peekable();
        while let Some((first, _)) = values.peek() {
            let number = first / PAGE;
            let page = self.page_mut(number);
            while let Some((index, value)) = values.next_if(|(index, _)| index / PAGE == number) {
                page[index % PAGE] = value;
            }
        }
    }

    /// The values that are not vacant, with their indexes, in ascending order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (usize, T)> {
        let pages = self.pages.iter().enumerate();
        pages
            .filter_map(|(number, page)| Some((number * PAGE..).zip(page.as_ref()?.iter())))
            .flatten()
            .filter_map(|(index, value)| (*value != T::VACANT).then_some((index, *value)))
    }

    /// The memory that it has allocated.
    pub(crate) fn bytes(&self) -> usize {
        let pages = self.pages.iter().flatten().count() + self.spare.len();
        pages * size_of::<[T; PAGE]>() + self.pages.capacity() * size_of::<Page<T>>()
    }

    /// Makes every value vacant, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        (self.pages.iter_mut().flatten()).for_each(|page| page.fill(T::VACANT));
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.set_vacant_pages_aside();
        self.spare = Vec::new();
        while self.pages.pop_if(|page| page.is_none()).is_some() {}
        self.pages.shrink_to_fit();
    }

    #[inline(always)]
    fn page_mut(&mut self, number: usize) -> &mut [T; PAGE] {
        if !matches!(self.pages.get(number), Some(Some(_))) {
            return self.add_page(number);
        }
        self.pages[number].as_mut().expect("the page is there")
    }

    #[cold]
    fn add_page(&mut self, number: usize) -> &mut [T; PAGE] {
        if self.spare.is_empty() && self.until_search == 0 {
            self.set_vacant_pages_aside();
        }
        let page = self.spare.pop().unwrap_or_else(|| {
            self.until_search -= 1;
            Box::new([T::VACANT; PAGE])
        });
        if number >= self.pages.len() {
            self.pages.resize_with(number + 1, || None);
        }
        self.pages[number].insert(page)
    }

    /// The next search is due when enough pages were used to pay for it.
    fn set_vacant_pages_aside(&mut self) {
        let is_vacant = |page: &mut Page<T>| page.iter().all(|value| *value == T::VACANT);
        let vacant = self.pages.iter_mut().filter_map(|it| it.take_if(is_vacant));
        self.spare.extend(vacant);
        let used = self.pages.iter().flatten().count();
        self.until_search =
            (1 + used / 4 + self.pages.len() / PAGE).saturating_sub(self.spare.len());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_far_apart_take_a_page_each_and_come_in_order() {
        let mut paged = Paged::<u32>::default();
        *paged.get_mut(5_000_000) = 7;
        paged.fill(PAGE - 1, 3, |it| it as u32 + 1);
        let expected = [(PAGE - 1, 1), (PAGE, 2), (PAGE + 1, 3), (5_000_000, 7)];
        assert_eq!(paged.iter().collect::<Vec<_>>(), expected);
        assert_eq!((paged.get(PAGE), paged.get(0)), (Some(2), None));
        assert!(paged.bytes() < 100_000);
    }

    #[test]
    fn pages_that_become_vacant_serve_again() {
        let mut paged = Paged::<u32>::default();
        for page in 10..1000 {
            *paged.get_mut(page * PAGE) = 1;
            *paged.get_mut((page - 10) * PAGE) = u32::VACANT;
        }
        assert_eq!(paged.iter().count(), 10);
        assert!(paged.bytes() < 20 * size_of::<[u32; PAGE]>());
    }
}
