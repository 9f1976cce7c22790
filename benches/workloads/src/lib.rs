//! What a contender is, and the data and arithmetic that all contenders share.

mod checksum;
pub mod circles;
mod contender;
pub mod data;
pub mod effects;
pub mod everyday;
pub mod links;
pub mod lookups;
pub mod mixed;
pub mod motion;
pub mod pairs;
pub mod saves;
pub mod trees;
mod trial;
pub mod wolves;

pub use checksum::Checksum;
pub use contender::{Contender, Label, Side};
pub use trial::{Running, Samples, Trial};
