//! Counting what there is, and what has happened.

use super::combat::Health;
use super::data::*;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

schedule! {
    /// Takes the [`Census`].
    pub Count { reset_census, count }
}

/// What there is now.
#[resource(default)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Census {
    /// The living ones.
    pub colonists: u32,
    /// The living ones.
    pub raiders: u32,
    /// The finished ones.
    pub houses: u32,
    /// What the stores hold.
    pub food: u32,
}

impl Merge for Census {
    fn merge(&mut self, other: Self) {
        self.colonists += other.colonists;
        self.raiders += other.raiders;
        self.houses += other.houses;
        self.food += other.food;
    }
}

/// What has happened in this game.
#[resource(default)]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// Colonists that were born.
    pub born: u32,
    /// Colonists that died.
    pub died: u32,
    /// Raiders that died.
    pub slain: u32,
    /// Houses that were finished.
    pub built: u32,
    /// Houses that were destroyed.
    pub burnt: u32,
}

impl Merge for History {
    fn merge(&mut self, other: Self) {
        self.born += other.born;
        self.died += other.died;
        self.slain += other.slain;
        self.built += other.built;
        self.burnt += other.burnt;
    }
}

/// What an entity counts as.
#[derive(QueryData)]
pub struct Kind<'a> {
    colonist: Option<&'a Colonist>,
    raider: Option<&'a Raider>,
    house: Option<&'a House>,
}

#[system]
fn reset_census(mut census: ResMut<Census>) {
    *census = Census::default();
}

#[system(any_of(Health, Village))]
fn count(kind: Kind, store: Option<(&Village, &Stock)>, mut census: Reduce<Census>) {
    census.colonists += u32::from(kind.colonist.is_some());
    census.raiders += u32::from(kind.raider.is_some());
    census.houses += u32::from(kind.house.is_some());
    census.food += store.map_or(0, |(_, stock)| stock.food);
}

#[system]
pub fn begin_history(mut history: ResMut<History>) {
    *history = History::default();
}

#[system(changed(Health))]
pub fn mourn(health: &Health, kind: Kind, mut history: Reduce<History>) {
    if health.0 == 0 {
        history.died += u32::from(kind.colonist.is_some());
        history.slain += u32::from(kind.raider.is_some());
        history.burnt += u32::from(kind.house.is_some());
    }
}

#[condition]
pub fn died_out(census: Res<Census>) -> bool {
    census.colonists == 0
}
