//! Whether threads may divide the entities of a job.

use core::fmt;

use crate::meta::system::is_per_entity;
use crate::meta::system::{Call, Function};
use crate::plan::registry::SystemInfo;

/// Whether threads may divide the entities of a per-entity job. The executor decides whether they do.
///
/// It prints as `splits`, or as ``one thread: `score` ``.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Splitting {
    /// They may.
    Splits,
    /// One thread visits all entities.
    OneThread {
        /// The first parameter that stops it, as written. A field of a parameter is given as `a.b`.
        parameter: String,
    },
}

impl fmt::Display for Splitting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Splits => f.pad("splits"),
            Self::OneThread { parameter } => f.pad(&format!("one thread: `{parameter}`")),
        }
    }
}

impl SystemInfo {
    /// If it is a job with a per-entity body, whether that splits. Actions and action methods never do.
    pub fn splitting(&self) -> Option<Splitting> {
        let functions = self.desc().functions.iter();
        let mut body = functions.filter(|it| self.is_job() && it.call == Call::Body);
        let per_entity = body.clone().find(|it| is_per_entity(it.params))?;
        // A `&mut World` in `pre` or `post` makes the whole job run alone.
        let obstacle = (per_entity.unshared_param()).or_else(|| body.find_map(world_param));
        Some(match obstacle {
            Some(parameter) => Splitting::OneThread { parameter },
            None => Splitting::Splits,
        })
    }
}

/// The parameter that is or holds a `&mut World`.
fn world_param(function: &Function) -> Option<String> {
    let mut params = function.params.iter().zip(function.names);
    params.find_map(|(access, name)| access.writes_world().then(|| (*name).to_owned()))
}
