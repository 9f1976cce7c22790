//! `Inbox`.

use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::{fmt, slice};

use super::events::subscribe;
use super::{Param, ParamError, Run, Setup, Visit};
use crate::meta::system::Access;
use crate::system::effects::EffectId;
use crate::system::mailbox::{Letter, Mailbox};
use crate::world::event::{Addressed, EventId};

/// A parameter for the events that are addressed to this entity, by their `#[target]` field.
///
/// It makes its system per-entity. That is called only for the matching entities that have mail, once
/// each and in row order. A run uses up all mail so far, also that of entities which do not match.
///
/// ```
/// # use ecs::prelude::*;
/// #[event] struct Damage { #[target] to: Entity, amount: u32 }
/// #[component] struct Health(u32);
///
/// #[system]
/// fn take_damage(health: &mut Health, hits: Inbox<Damage>) {
///     health.0 = health.0.saturating_sub(hits.iter().map(|hit| hit.amount).sum());
/// }
///
/// let mut world = World::new();
/// let hero = world.spawn(Health(10));
/// world.send(Damage { to: hero, amount: 3 });
/// world.run_system::<take_damage>(())?;
/// assert_eq!(world.get::<Health>(hero).unwrap().0, 7);
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias("EntityEvent", "Observer", "mailbox"))]
pub struct Inbox<'w, E>(Mail<'w, E>);

impl<'w, E> Inbox<'w, E> {
    /// The events, in the order sent.
    #[inline(always)]
    pub fn iter(&self) -> Mail<'w, E> {
        self.0.clone()
    }

    /// The number of events.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Always `false`: an entity with no mail is not visited.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<'w, E> IntoIterator for Inbox<'w, E> {
    type Item = &'w E;
    type IntoIter = Mail<'w, E>;

    #[inline(always)]
    fn into_iter(self) -> Mail<'w, E> {
        self.0
    }
}

impl<'w, E> IntoIterator for &Inbox<'w, E> {
    type Item = &'w E;
    type IntoIter = Mail<'w, E>;

    #[inline(always)]
    fn into_iter(self) -> Mail<'w, E> {
        self.iter()
    }
}

impl<E: fmt::Debug> fmt::Debug for Inbox<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The iterator of [`Inbox::iter`].
pub struct Mail<'w, E> {
    /// Invariant: each points to an `E` that is borrowed for `'w`.
    letters: slice::Iter<'w, Letter>,
    events: PhantomData<&'w E>,
}

impl<'w, E> Mail<'w, E> {
    #[inline(always)]
    fn open(letter: &'w Letter) -> &'w E {
        // SAFETY: the letter is one of `letters`, so by the invariant it points to a borrowed `E`.
        unsafe { &*letter.event.cast() }
    }
}

impl<E> Clone for Mail<'_, E> {
    #[inline(always)]
    fn clone(&self) -> Self {
        let letters = self.letters.clone();
        Self { letters, ..*self }
    }
}

impl<'w, E> Iterator for Mail<'w, E> {
    type Item = &'w E;

    #[inline(always)]
    fn next(&mut self) -> Option<&'w E> {
        self.letters.next().map(Self::open)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.letters.size_hint()
    }
}

impl<'w, E> DoubleEndedIterator for Mail<'w, E> {
    #[inline]
    fn next_back(&mut self) -> Option<&'w E> {
        self.letters.next_back().map(Self::open)
    }
}

impl<E> ExactSizeIterator for Mail<'_, E> {}
impl<E> FusedIterator for Mail<'_, E> {}

impl<E: fmt::Debug> fmt::Debug for Mail<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

// SAFETY: `ACCESS` states the read of the log, which is all that an item reaches.
unsafe impl<E: Addressed> Param for Inbox<'_, E> {
    const ACCESS: Access = Access::Inbox(E::DATA);
    type Terms = ();
    type State = (EventId<E>, EffectId<Mailbox>);
    type Lease = ();
    type Item<'a> = Inbox<'a, E>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        let (log, cursor) = subscribe::<E>(setup);
        let mailbox = setup.meta.effects.add(setup.world, Mailbox::new(cursor));
        let other = setup.meta.mailbox.replace(mailbox);
        assert!(other.is_none(), "a function takes at most one `Inbox`");
        (log, mailbox)
    }

    unsafe fn lease((log, mailbox): &mut Self::State, run: &Run) -> Result<(), ParamError> {
        // SAFETY: the function is running, and its run grants the read of the log. No sweep has begun,
        // so nothing borrows the mailbox.
        unsafe {
            let (world, mailbox) = (run.world(), &mut *run.meta.effects.get(mailbox));
            mailbox.fill(&*world.log(log), world.storage(), E::target);
        }
        Ok(())
    }

    #[inline(always)]
    unsafe fn item<'a>((): (), visit: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        // `init` allows one inbox, so the letters of a visit are those that `lease` has found.
        let visit = visit.expect("an inbox makes its function per-entity");
        Inbox(Mail {
            letters: visit.mail.iter(),
            events: PhantomData,
        })
    }
}
