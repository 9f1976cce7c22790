//! A `Cascade` in a save.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Cascade;
use super::order::{HierarchyOrder, OrderNode};
use crate::meta::entity::Entity;

#[derive(Serialize, Deserialize)]
struct SavedCascade {
    nodes: Vec<OrderNode>,
    trunk: u32,
    stale: Vec<u32>,
    marked: Vec<Entity>,
}

impl Serialize for Cascade {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let nodes = self.order.nodes();
        let saved = SavedCascade {
            nodes: nodes.to_vec(),
            trunk: self.order.trunk().end as u32,
            stale: (0..nodes.len() as u32)
                .filter(|it| self.stale.contains(*it as usize))
                .collect(),
            marked: self.marked.clone(),
        };
        saved.serialize(output)
    }
}

impl<'de> Deserialize<'de> for Cascade {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let saved = SavedCascade::deserialize(input)?;
        let is_listed = saved
            .stale
            .iter()
            .all(|it| (*it as usize) < saved.nodes.len());
        let order = HierarchyOrder::of(saved.nodes, saved.trunk as usize).filter(|_| is_listed);
        let mut cascade = Self {
            order: order.ok_or_else(|| de::Error::custom("its list is no forest"))?,
            marked: saved.marked,
            ..Self::default()
        };
        saved
            .stale
            .into_iter()
            .for_each(|it| cascade.stale.insert(it as usize));
        Ok(cascade)
    }
}
