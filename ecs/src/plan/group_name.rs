//! The check that a call of a group reaches it.

use super::message::Word::Text;
use super::message::{Code, Message};

/// The check of a group whose name is that of a method of every solver.
pub struct GroupCheck;

impl GroupCheck {
    /// Panics if this build has that method.
    #[track_caller]
    pub const fn name(is_taken: bool, name: &str) {
        if is_taken {
            let template = "Every solver has a method `{0}`, which would be called in place of this group.\n\
                            Rename the group.";
            Message::new(Code::Misuse, template, &[Text(name)]).raise();
        }
    }
}
