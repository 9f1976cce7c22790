//! The schedule as data: what `cargo` planned, for programs and tools to read.
#![forbid(unsafe_code)]

pub(crate) mod access;
mod buffer;
mod check;
pub(crate) mod data;
mod declaration;
mod explain;
mod footprint;
pub(crate) mod graph;
pub(crate) mod key;
mod message;
mod nesting;
mod planner;
mod registry;
mod relation;
mod screen;
pub(crate) mod system;
mod tree;
mod unmatchable;
mod view;

pub use registry::{DataInfo, Plan, SystemInfo};
pub use view::{BlockInfo, EdgeInfo, SectionInfo, StepInfo, StepKind};

/// What the expansions of macros name.
pub(crate) mod hidden {
    pub use super::access::{Access, Change, Mode, Selection, Term};
    pub use super::check::{
        Finding, Suspect, assert_access, assert_system, assert_writable, check_system,
    };
    pub use super::data::{
        ComponentData, ContractData, Data, DataKind, ResourceData, Role, TupleData,
    };
    pub use super::declaration::{Parts, assert_bundle, assert_declaration, assert_spawnable};
    pub use super::graph::{Graph, Phase, SystemId, Test};
    pub use super::key::{Argument, Form, Key, Type};
    pub use super::message::Message;
    pub use super::nesting::{Health, Nesting, Part, Relation, all_send};
    pub use super::planner::{Draft, Size, Verdict};
    pub use super::registry::{Plan, assemble, assert_scheduled};
    pub use super::system::{Call, Function, Shape, SystemDesc, SystemKind, Target};
    pub use super::tree::{Author, Block, Item, Layout, Modifier, Node, Times};
    pub use crate::static_ref::StaticRef;
}
