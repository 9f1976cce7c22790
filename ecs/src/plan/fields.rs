//! Checks a `#[derive(SystemParam)]` struct that is not generic, once for all systems that take it.

use super::check::check_fields;
use super::composite::has_wrong;
use crate::meta::system::Access;

/// The fields of a struct, and where their first mistake is.
#[derive(Clone, Copy, Debug)]
pub struct FieldCheck {
    name: &'static str,
    fields: &'static [Access],
    names: &'static [&'static str],
    /// The position of the field at fault. A mistake of the whole struct is given to the first.
    guilty: Option<usize>,
}

impl FieldCheck {
    /// Checks the struct `name`, whose `fields` have these `names`.
    pub const fn of(
        name: &'static str,
        fields: &'static [Access],
        names: &'static [&'static str],
    ) -> Self {
        let guilty = match check_fields(name, fields, names) {
            _ if has_wrong(fields) => None,
            Some(finding) if finding.param.is_none() => Some(0),
            Some(finding) => finding.param,
            None => None,
        };
        Self {
            name,
            fields,
            names,
            guilty,
        }
    }

    /// The struct's access. After a mistake it keeps the systems that take the struct silent.
    pub const fn access(self) -> Access {
        match self.guilty {
            Some(_) => Access::Wrong,
            None => Access::All(self.fields, self.names),
        }
    }

    /// Panics at the caller's line, if the mistake is at this field.
    #[track_caller]
    pub const fn field(self, position: usize) {
        if matches!(self.guilty, Some(guilty) if guilty == position)
            && let Some(finding) = check_fields(self.name, self.fields, self.names)
        {
            finding.message.raise();
        }
    }
}
