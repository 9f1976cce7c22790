//! Kinds, contracts and tuples, as a user meets them.

mod basics;
