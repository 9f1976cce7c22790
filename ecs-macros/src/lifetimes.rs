//! Rewriting the lifetimes in a user's types, for places where they are not in scope.

use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{GenericParam, Generics, Lifetime, Type};

/// Replaces these lifetimes with `'static`.
pub(crate) struct MakeStatic(pub(crate) Vec<Lifetime>);

impl MakeStatic {
    pub(crate) fn all_of(generics: &Generics) -> Self {
        Self(
            generics
                .lifetimes()
                .map(|parameter| parameter.lifetime.clone())
                .collect(),
        )
    }
}

impl VisitMut for MakeStatic {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.0.contains(lifetime) {
            *lifetime = Lifetime::new("'static", Span::call_site());
        }
    }
}

/// `generics` without its lifetime parameters, which are `'static` in its bounds.
pub(crate) fn without_lifetimes(generics: &Generics) -> Generics {
    let mut plain = generics.clone();
    plain.params = plain
        .params
        .into_iter()
        .filter(|it| !matches!(it, GenericParam::Lifetime(_)))
        .collect();
    MakeStatic::all_of(generics).visit_generics_mut(&mut plain);
    plain
}

/// Gives each elided lifetime a name of its own, and lists them.
#[derive(Default)]
pub(crate) struct NameLifetimes(pub(crate) Vec<Lifetime>);

impl VisitMut for NameLifetimes {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = Lifetime::new(&format!("'__l{}", self.0.len()), Span::call_site());
            self.0.push(lifetime.clone());
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            // Its elided lifetimes are its own.
            Type::FnPtr(_) => return,
            Type::Reference(to) if to.lifetime.is_none() => {
                to.lifetime = Some(Lifetime::new("'_", Span::call_site()))
            }
            _ => {}
        }
        visit_mut::visit_type_mut(self, ty);
    }

    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
}

/// `ty` without the parentheses around it, or the invisible ones from a `macro_rules!`.
pub(crate) fn unwrapped(ty: Type) -> Type {
    match ty {
        Type::Group(group) => unwrapped(*group.elem),
        Type::Paren(paren) => unwrapped(*paren.elem),
        ty => ty,
    }
}
