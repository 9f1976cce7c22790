//! The parameters that hold no `Local`, and so keep no `ParamSet` or struct from listing those beside them.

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
use crate::system::locals::LocalsThat;
use crate::world::World;
use crate::world::commands::Commands;

impl<Can, D: QueryData, F: QueryFilter> LocalsThat<Can> for Query<'_, D, F> {}
impl<Can, D, F, I> LocalsThat<Can> for Single<'_, D, F, I> {}
impl<Can, P: LocalsThat<Can>> LocalsThat<Can> for Option<P> {}
impl<Can, R> LocalsThat<Can> for Res<'_, R> {}
impl<Can, R> LocalsThat<Can> for ResMut<'_, R> {}
impl<Can, R> LocalsThat<Can> for Reduce<'_, R> {}
impl<Can, E> LocalsThat<Can> for EventReader<'_, E> {}
impl<Can, E> LocalsThat<Can> for EventWriter<'_, E> {}
impl<Can, E> LocalsThat<Can> for Inbox<'_, E> {}
impl<Can, F> LocalsThat<Can> for Entered<'_, F> {}
impl<Can, F> LocalsThat<Can> for Left<'_, F> {}
impl<Can, T> LocalsThat<Can> for Removed<'_, T> {}
impl<Can, T> LocalsThat<Can> for Scratch<'_, T> {}
impl<Can> LocalsThat<Can> for Random<'_> {}
impl<Can> LocalsThat<Can> for Commands<'_> {}
impl<Can> LocalsThat<Can> for &World {}
impl<Can> LocalsThat<Can> for &mut World {}
