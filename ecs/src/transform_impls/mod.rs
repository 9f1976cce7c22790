//! The impls for `transform` that Rust allows only in this crate. Another crate would use extension
//! traits and wrappers.

mod keys;
mod methods;
