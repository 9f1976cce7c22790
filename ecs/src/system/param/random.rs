//! `Random`.

use core::any::TypeId;
use core::convert::Infallible;
use core::fmt;
use core::marker::PhantomData;

use rand_core::TryRng;
use rand_pcg::Pcg64Mcg;

use super::{Param, ParamError, Run, Setup, Visit};
use crate::meta::key::Key;
use crate::meta::system::{Access, Own};
use crate::meta::term::Term;
use crate::storage::fetch::Row;

/// A parameter that draws random numbers, with one result on any number of threads. It implements the
/// traits of [`rand_core`], so all of `rand` works on it. It is not fit for cryptography.
///
/// Each call of the function has a stream of its own. That depends on [the world's
/// seed](crate::World::set_seed), the system's name, how often it has run, the method, which `Random` of
/// that method this is, and the entity and implementer. It conflicts with nothing. A `ParamSet`
/// lends another stream each time.
///
/// ```
/// # use ecs::prelude::*;
/// use rand::RngExt;
///
/// #[component] struct Position(f32);
///
/// #[system]
/// fn wander(position: &mut Position, mut random: Random) {
///     position.0 += random.random_range(-1.0..1.0);
/// }
/// ```
#[doc(alias("Rng", "Entropy"))]
pub struct Random<'w>(Pcg64Mcg, PhantomData<&'w ()>);

impl TryRng for Random<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    #[inline(always)]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    #[inline]
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

impl fmt::Debug for Random<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Random").finish_non_exhaustive()
    }
}

/// All that the streams of one parameter have in common.
#[derive(Clone, Copy)]
pub struct Streams {
    key: Key,
    /// The bare contract of the function, which is called for each of its implementers.
    contract: Option<TypeId>,
}

/// Adds the implementer that a row is visited for, by its name. A namesake also goes by its module.
fn with_implementer(key: Key, contract: TypeId, row: Row<'_>) -> Key {
    let list = (row.table.find_contract(contract)).expect("the row has an implementer");
    let all = row.table.implementers(list).iter();
    let mut types =
        (all.take(row.member.position() + 1).rev()).map(|it| row.storage.ty(it.component).data.ty);
    let own = types.next().expect("the row has this implementer");
    let name = own.name_key(own.saved_name());
    match types.next() {
        Some(other) if other.name_key(other.saved_name()) == name => {
            key.word(name.text(own.module).0)
        }
        _ => key.word(name.0),
    }
}

// SAFETY: an item reaches nothing.
unsafe impl Param for Random<'_> {
    const ACCESS: Access = Access::Own(Own::Random);
    type Terms = ();
    type State = Streams;
    type Lease = Streams;
    type Item<'a> = Random<'a>;

    fn init(setup: &mut Setup<'_>) -> Streams {
        let mut contract = None;
        for access in setup.function.params {
            if let Access::Row(terms) = access {
                terms.for_each_leaf(&mut |term| match term {
                    Term::Borrow(data, _) if data.is_contract() => contract = Some(data.ty.id),
                    _ => {}
                });
            }
        }
        setup.meta.draws = true;
        setup.stream = setup.stream.word(1);
        let key = setup.stream;
        Streams { key, contract }
    }

    #[inline]
    unsafe fn lease(streams: &mut Streams, run: &Run) -> Result<Streams, ParamError> {
        // SAFETY: the function is running.
        let seed = unsafe { run.context() }.seed;
        let key = streams.key.word(seed.into()).word(run.meta.runs.into());
        Ok(Streams { key, ..*streams })
    }

    #[inline(always)]
    unsafe fn item<'a>(streams: Streams, visit: Option<Visit<'a, '_, ()>>) -> Self::Item<'a> {
        let Streams { mut key, contract } = streams;
        // This takes the branch below out of most loops.
        let contract = contract.filter(|_| !visit.as_ref().is_some_and(|it| it.is_dense));
        let (row, loan) = visit.map_or((None, 0), |visit| (visit.row, visit.loan));
        if let (Some(contract), Some(row)) = (contract, row) {
            key = with_implementer(key, contract, row);
        }
        let entity = row.map_or(0, |row| row.entity.to_bits());
        let key = key.word(u128::from(loan) << 64 | u128::from(entity));
        Random(Pcg64Mcg::new(key.0), PhantomData)
    }
}
