//! Each module uses every macro in one way. Their items are public, so that lints look at them.

pub mod aliases;
pub mod arguments;
pub mod attributes;
pub mod configured;
pub mod forbidden;
pub mod generics;
pub mod hostile;
pub mod indexes;
pub mod local;
pub mod made;
pub mod names;
pub mod parameters;
pub mod privacy;
pub mod results;
pub mod states;
pub mod targets;
