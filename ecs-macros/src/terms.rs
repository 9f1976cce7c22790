//! Query terms over type parameters, which may be contracts.

use syn::{GenericArgument, Generics, Ident, PathArguments, Type, TypeParamBound};

use crate::lending::bounds_of;
use crate::lifetimes::unwrapped;

/// Whether the type parameter `name` is `?Sized`.
pub(crate) fn may_be_unsized(generics: &Generics, name: &Ident) -> bool {
    bounds_of(generics, name)
        .any(|bound| matches!(bound, TypeParamBound::Trait(it) if it.maybe.is_some()))
}

/// How a term names a component or a contract.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Borrow,
    Has,
}

/// Calls `visit` for each component or contract that `term` is seen to name by a path.
pub(crate) fn for_each_target(term: &mut Type, visit: &mut dyn FnMut(&mut Type, Use)) {
    let (target, how) = match term {
        Type::Group(group) => return for_each_target(&mut group.elem, visit),
        Type::Paren(paren) => return for_each_target(&mut paren.elem, visit),
        Type::Tuple(it) => {
            return it
                .elems
                .iter_mut()
                .for_each(|it| for_each_target(it, visit));
        }
        Type::Reference(to) => (&mut *to.elem, Use::Borrow),
        Type::Path(path) => {
            let Some(last) = path.path.segments.last_mut() else {
                return;
            };
            let PathArguments::AngleBracketed(arguments) = &mut last.arguments else {
                return;
            };
            let Some(GenericArgument::Type(argument)) = arguments.args.last_mut() else {
                return;
            };
            match last.ident.to_string().as_str() {
                "Option" | "Each" => return for_each_target(argument, visit),
                "Mut" => (argument, Use::Borrow),
                "Has" => (argument, Use::Has),
                _ => return,
            }
        }
        _ => return,
    };
    if matches!(unwrapped(target.clone()), Type::Path(_)) {
        visit(target, how);
    }
}
