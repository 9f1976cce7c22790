//! The items with which a schedule or a contract finds a ring, and reports its mistake.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

/// The statics `__ECS_NESTING` and `__ECS_HEALTH`. The arguments are expressions for the fields of
/// the first.
pub(crate) fn statics(
    private: &TokenStream,
    ty: &TokenStream,
    relation: &TokenStream,
    parts: &TokenStream,
    sound: &TokenStream,
) -> TokenStream {
    quote! {
        static __ECS_NESTING: #private::Nesting = #private::Nesting {
            ty: #ty,
            relation: #private::Relation::#relation,
            line: ::core::line!(),
            parts: #parts,
            sound: &__ECS_SOUND,
            health: &__ECS_HEALTH,
        };
        static __ECS_SOUND: ::core::primitive::bool = #sound;
        static __ECS_HEALTH: #private::Health = __ECS_NESTING.survey();
    }
}

/// A constant that fails if `verdict` has a mistake, between the two tokens of that site.
pub(crate) fn report(
    private: &TokenStream,
    verdict: &TokenStream,
    sites: &[(Span, Span)],
) -> TokenStream {
    let arms = sites.iter().zip(0u32..).map(|(&(first, last), site)| {
        let (verdict, raise) = (quote!(__ECS_VERDICT), quote!(.raise));
        let (verdict, call) = (
            quote_spanned!(first=> (#verdict)),
            quote_spanned!(last=> ()),
        );
        quote!(::core::option::Option::Some(#site) => #verdict #raise #call,)
    });
    quote! {
        const __ECS_VERDICT: &#private::PlanResult = #verdict;
        const _: () = match __ECS_VERDICT.site() {
            #(#arms)*
            _ => {}
        };
    }
}
