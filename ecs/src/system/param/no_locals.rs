//! The parameters that hold no `Local`, and so keep no `ParamSet` or struct from cloning those beside them.

use super::events::{EventReader, EventWriter};
use super::inbox::Inbox;
use super::membership::{Entered, Left};
use super::query::Single;
use super::random::Random;
use super::reduce::Reduce;
use super::removed::Removed;
use super::res::{Res, ResMut};
use super::scratch::Scratch;
use crate::query::api::Query;
use crate::query::data::QueryData;
use crate::query::filter::QueryFilter;
use crate::system::locals::CloneLocals;
use crate::world::World;
use crate::world::commands::Commands;

impl<D: QueryData, F: QueryFilter> CloneLocals for Query<'_, D, F> {}
impl<D, F, I> CloneLocals for Single<'_, D, F, I> {}
impl<P: CloneLocals> CloneLocals for Option<P> {}
impl<R> CloneLocals for Res<'_, R> {}
impl<R> CloneLocals for ResMut<'_, R> {}
impl<R> CloneLocals for Reduce<'_, R> {}
impl<E> CloneLocals for EventReader<'_, E> {}
impl<E> CloneLocals for EventWriter<'_, E> {}
impl<E> CloneLocals for Inbox<'_, E> {}
impl<F> CloneLocals for Entered<'_, F> {}
impl<F> CloneLocals for Left<'_, F> {}
impl<T> CloneLocals for Removed<'_, T> {}
impl<T> CloneLocals for Scratch<'_, T> {}
impl CloneLocals for Random<'_> {}
impl CloneLocals for Commands<'_> {}
impl CloneLocals for &World {}
impl CloneLocals for &mut World {}
