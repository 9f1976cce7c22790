//! Which parameters of a system may hold a `Local`, which snapshots and saves must hold.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Generics, Type, WherePredicate};

use super::syntax::{System, last_name};
use crate::keyed::names_a_parameter;
use crate::lending::{detached, parts};
use crate::terms::may_be_unsized;

/// Terms and parameters that hold no `Local`, whatever their arguments.
const NO_LOCALS: &str = "Began Commands Each Ended Entered Entity EventReader EventWriter Has In InMut \
    Inbox Left Links Lookup Mut Near Pairs Query Random Reduce Removed Res ResMut Scratch Single";

/// The parts of a parameter's type that may be, or hold, a `Local`.
pub(crate) fn holders(ty: &Type) -> Vec<Type> {
    let mut holders = parts(ty, &["Option", "ParamSet"]);
    holders.retain(|ty| {
        let name = last_name(ty).unwrap_or_default();
        !matches!(ty, Type::Reference(_)) && !NO_LOCALS.split(' ').any(|it| it == name)
    });
    holders
}

pub(crate) fn is_local(ty: &Type) -> bool {
    last_name(ty).is_some_and(|it| it == "Local")
}

/// Expressions that ask of each of `types` whether its `Local`s are `Clone`, and whether they have serde.
pub(crate) fn lists(private: &TokenStream, types: &[impl ToTokens]) -> TokenStream {
    quote! {{
        use #private::{Locals as __EcsLocals, NoLocals as _};
        &[#(__EcsLocals::<#types, #private::CanClone>::LIST, __EcsLocals::<#types, #private::CanSave>::LIST),*]
    }}
}

/// The field `locals`, unless no parameter may hold one.
pub(super) fn local_types(private: &TokenStream, system: &System) -> Option<TokenStream> {
    let parameters = system.functions.iter().flat_map(|it| &it.parameters);
    let types: Vec<_> = parameters.flat_map(|it| &it.holders).collect();
    let lists = (!types.is_empty()).then(|| lists(private, &types))?;
    Some(quote!(locals: #lists,))
}

/// Adds the `bound` that the option `clone` or `serde` states for the `Local`s of a generic system.
pub(super) fn require_of_locals(generics: &mut Generics, system: &System, bound: &TokenStream) {
    let parameters = system.functions.iter().flat_map(|it| &it.parameters);
    let mut bounded = Vec::new();
    for holder in parameters.flat_map(|it| &it.holders) {
        if !names_a_parameter(holder.to_token_stream(), generics) {
            continue;
        } else if is_local(holder) {
            bounded.extend(parts(holder, &["Local"]).iter().map(|it| quote!(#it)));
            continue;
        }
        // What a struct does with its arguments cannot be seen from here.
        for name in generics.type_params().map(|it| &it.ident) {
            let is_named = names_a_parameter(quote!(#holder), &syn::parse_quote!(<#name>));
            if is_named && !may_be_unsized(generics, name) {
                bounded.push(detached(name).into_token_stream());
            }
        }
    }
    let bounds = bounded.iter().map(|ty| quote!(#ty: #bound));
    let predicates = &mut generics.make_where_clause().predicates;
    predicates.extend(bounds.flat_map(syn::parse2::<WherePredicate>));
}
