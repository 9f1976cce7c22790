//! The macros, with their documentation.

pub use ecs_macros::{
    Bundle, Component, Keyed, QueryData, Resource, component, condition, configuration, contract,
    entity_kind, event, resource, schedule, solver, solver_action, system,
};
