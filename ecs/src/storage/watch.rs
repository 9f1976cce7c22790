//! The kinds of change that storage can record.

use core::any::TypeId;

use super::rows::Rows;
use super::ticks::ChangeTicks;
use crate::meta::term::Change;

/// One kind of change that a filter asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Watch {
    /// A change to a component, or to the implementers of a contract.
    Of(TypeId, Change),
    /// The insertion of any component.
    Inserts,
}

impl Watch {
    /// The stamps in `rows` that record this kind of change.
    pub(crate) fn stamps(self, rows: &Rows) -> impl Iterator<Item = &ChangeTicks> {
        let of_columns = rows.columns().iter().filter_map(move |column| match self {
            Self::Of(ty, change) => column.stamps(change).filter(|_| column.ty().answers_to(ty)),
            Self::Inserts => None,
        });
        of_columns.chain(rows.inserted().filter(|_| self == Self::Inserts))
    }
}
