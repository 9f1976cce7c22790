//! Visiting the parts of a user's type.
//!
//! Every `VisitMut` compiles a walk over all of Rust's syntax, so this crate has one only.

use syn::visit_mut::{self, VisitMut};
use syn::{Generics, Lifetime, ParenthesizedGenericArguments, Type};

/// What to do at each part. Outer parts come first.
pub(crate) trait Visitor {
    fn at_lifetime(&mut self, _: &mut Lifetime) {}

    fn at_type(&mut self, _: &mut Type) {}

    /// Whether it skips `fn(..)` and `Fn(..)`, whose elided lifetimes are their own.
    fn skips_functions(&self) -> bool {
        false
    }

    fn walk(&mut self, ty: &mut Type)
    where
        Self: Sized,
    {
        Walk(self).visit_type_mut(ty);
    }

    fn walk_generics(&mut self, generics: &mut Generics)
    where
        Self: Sized,
    {
        Walk(self).visit_generics_mut(generics);
    }
}

struct Walk<'a>(&'a mut dyn Visitor);

impl VisitMut for Walk<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        self.0.at_lifetime(lifetime);
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        if !(matches!(ty, Type::FnPtr(_)) && self.0.skips_functions()) {
            self.0.at_type(ty);
            visit_mut::visit_type_mut(self, ty);
        }
    }

    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        it: &mut ParenthesizedGenericArguments,
    ) {
        if !self.0.skips_functions() {
            visit_mut::visit_parenthesized_generic_arguments_mut(self, it);
        }
    }
}
