//! The schedule as data: what `cargo` planned, for programs and tools to read.
#![forbid(unsafe_code)]

mod buffer;
mod check;
mod composite;
mod conflict;
mod declaration;
mod explain;
mod fields;
mod form;
pub(crate) mod graph;
mod group_name;
mod message;
mod nesting;
mod planner;
mod quick_check;
mod registry;
mod relation;
mod stores;
mod tree;
mod unmatchable;
mod view;

pub use self::registry::{DataInfo, Plan, SystemInfo};
pub use self::view::{BlockInfo, EdgeInfo, SectionInfo, Splitting, StepInfo, StepKind};

/// What the expansions of macros name.
pub(crate) mod hidden {
    pub use super::check::{
        Finding, SystemCheck, assert_access, assert_not_state, assert_system, assert_thread_safe,
        assert_writable, check_system,
    };
    pub use super::declaration::{Parts, assert_bundle, assert_declaration, assert_spawnable};
    pub use super::fields::FieldCheck;
    pub use super::graph::{Formula, Graph, Phase, SystemId, Test};
    pub use super::group_name::GroupCheck;
    pub use super::message::Message;
    pub use super::nesting::{Health, Nesting, Part, Relation, all_send};
    pub use super::planner::buffers::{PlanBuffers, PlanResult};
    pub use super::planner::size::Size;
    pub use super::registry::{Plan, assemble, assert_scheduled};
    pub use super::stores::StoresCheck;
    pub use super::tree::{Block, Filling, Item, Layout, LayoutKind, Modifier, Node, Times};
    pub use crate::meta::data::{
        ComponentData, ContractData, Data, DataKind, ResourceData, Role, TupleData,
    };
    pub use crate::meta::key::{Argument, Form, Key, Type};
    pub use crate::meta::static_ref::StaticRef;
    pub use crate::meta::system::{
        Access, Call, Function, ListLocals, Own, Shape, SystemDesc, SystemKind, Target,
    };
    pub use crate::meta::term::{Change, Mode, Selection, Term};
}
