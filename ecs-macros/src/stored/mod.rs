//! What the macros for stored types have in common.

mod family;
pub(crate) mod fields;

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{DeriveInput, Generics, Path, Token, parse_quote};

pub(crate) use self::family::Family;
use crate::keyed;
use crate::options::{Known, Options, is_named, mistake_in};
use crate::saving::{self, Saving};

/// A struct or an enum, with its options.
pub(crate) struct Stored {
    pub(crate) item: DeriveInput,
    pub(crate) options: Options,
    saving: Saving,
    family: Family,
    /// Its `impl Keyed`, unless another declaration of the type gives that.
    keyed: TokenStream,
}

impl Stored {
    /// The item of an attribute. Further attributes with one of `names` are merged into the first,
    /// and a derive that does the same is dropped, so that it expands once.
    pub(crate) fn of_attribute(
        names: &[&str],
        family: Family,
        known: &Known,
        options: TokenStream,
        item: TokenStream,
    ) -> syn::Result<Self> {
        let (name, known) = (names[0], &[known, saving::OPTIONS].concat());
        let derive = match family {
            Family::Component => "Component",
            Family::Resource => "Resource",
            _ => "Keyed",
        };
        let mut item: DeriveInput = syn::parse2(item.clone())
            .map_err(|_| mistake_in(item, format!("`#[{name}]` goes on a struct or an enum")))?;
        let mut options = Options::parse(name, known, options);
        for attribute in item
            .attrs
            .extract_if(.., |it| names.iter().any(|name| is_named(it, name)))
        {
            options.add_attribute(name, known, &attribute);
        }
        for attribute in item.attrs.iter_mut().filter(|it| is_named(it, "derive")) {
            let Ok(derives) =
                attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
            else {
                continue;
            };
            let is_ours = |path: &&Path| {
                path.segments
                    .last()
                    .is_some_and(|last| last.ident == derive || last.ident == "Keyed")
            };
            if derives.iter().any(|path| is_ours(&path)) {
                let (path, others) = (
                    attribute.path(),
                    derives.iter().filter(|path| !is_ours(path)),
                );
                *attribute = parse_quote!(#[#path(#(#others),*)]);
            }
        }
        keyed::refuse_lifetimes(&item.generics)?;
        let saving = Saving::parse(&mut options);
        let keyed = family.attribute_key(&options, &item, &saving.names);
        Ok(Self {
            item,
            options,
            saving,
            family,
            keyed,
        })
    }

    /// The item of a derive, whose options are in `#[name(..)]`.
    pub(crate) fn of_derive(
        name: &str,
        family: Family,
        known: &Known,
        item: TokenStream,
    ) -> syn::Result<Self> {
        let (item, known): (DeriveInput, _) =
            (syn::parse2(item)?, &[known, saving::OPTIONS].concat());
        let mut options = Options::parse(name, known, TokenStream::new());
        item.attrs
            .iter()
            .filter(|it| it.path().is_ident(name))
            .for_each(|it| options.add_attribute(name, known, it));
        keyed::refuse_lifetimes(&item.generics)?;
        let saving = Saving::parse(&mut options);
        let keyed = family.derived_key(&options, &item, &saving.names);
        Ok(Self {
            item,
            options,
            saving,
            family,
            keyed,
        })
    }

    /// The item's generics, with the bounds under which it can be stored. [`implement`](Self::implement) adds thread safety.
    pub(crate) fn generics(&self) -> Generics {
        let private = self.options.private();
        let mut generics = keyed::bounded(&private, &self.item.generics);
        if is_generic(&generics) {
            require_abilities(&mut generics, &self.options);
        }
        generics
    }

    /// An expression for the `Data` of `Self`, which is of this `kind`.
    pub(crate) fn data(&self, kind: &TokenStream) -> TokenStream {
        let (private, names) = (self.options.private(), &self.saving.names);
        let describe = match self.family {
            Family::Component => quote!(describe_component),
            Family::Event => quote!(describe_event),
            Family::Tuple | Family::Relation => quote!(describe_tuple),
            _ => quote!(describe_resource),
        };
        // A save says which entities have a transient value, but nothing of such a resource or event.
        let is_saved = match self.options.has("transient") {
            true if matches!(self.family, Family::Resource | Family::Event) => quote!(false),
            true => quote!(#private::probe_serde!(u8, SERDE, false)),
            false => quote!(#private::probe_serde!(Self, SERDE, false)),
        };
        // The type's `Keyed` may come from another declaration, which has other names.
        let borrow = (!names.is_empty()).then(|| quote!(&));
        quote! {
            &#private::Data {
                ty: #borrow <Self as #private::Keyed>::TYPE #names,
                kind: #private::DataKind::#kind,
                describe: #private::#describe::<Self>,
                is_saved: #is_saved,
            }
        }
    }

    /// An expression for the `TypeInfo` of `Self`.
    pub(crate) fn value_type(
        &self,
        data: &TokenStream,
        default: DefaultValue,
        casts: &[TokenStream],
    ) -> TokenStream {
        value_type(&self.options, &self.saving, data, default, casts)
    }

    /// The errors, `Keyed`, and `items` as the implementation of the trait `name`.
    pub(crate) fn implement(
        &self,
        name: &TokenStream,
        generics: &Generics,
        items: &TokenStream,
    ) -> TokenStream {
        let (private, errors, keyed) = (self.options.private(), self.options.errors(), &self.keyed);
        let implementation = fields::implement(
            &private,
            self.family,
            &self.item,
            generics,
            &quote!(#private::#name),
            items,
        );
        quote!(#errors #keyed #implementation)
    }
}

pub(crate) fn is_generic(generics: &Generics) -> bool {
    generics.type_params().next().is_some() || generics.const_params().next().is_some()
}

/// Adds the bounds that the options `clone`, `debug` and `serde` state for a generic type.
pub(crate) fn require_abilities(generics: &mut Generics, options: &Options) {
    let private = options.private();
    for (option, bound) in [
        ("serde", quote!(#private::Serde)),
        ("clone", quote!(::core::clone::Clone)),
        ("debug", quote!(::core::fmt::Debug)),
    ] {
        if options.has(option) {
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(Self: #bound));
        }
    }
}

/// Whether a type's description holds its `Default`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DefaultValue {
    Kept,
    /// Kept, and required by the trait `State`.
    OfState,
    /// Kept if there is one.
    Found,
    Unused,
}

impl DefaultValue {
    pub(crate) fn if_option(options: &Options, name: &str) -> Self {
        if options.has(name) {
            Self::Kept
        } else {
            Self::Unused
        }
    }

    /// Adds its bound to those of a generic type.
    pub(crate) fn require(self, generics: &mut Generics) {
        if self == Self::Kept && is_generic(generics) {
            generics
                .make_where_clause()
                .predicates
                .push(parse_quote!(Self: ::core::default::Default));
        }
    }
}

/// An expression for the `TypeInfo` of `Self`.
pub(crate) fn value_type(
    options: &Options,
    saving: &Saving,
    data: &TokenStream,
    default: DefaultValue,
    casts: &[TokenStream],
) -> TokenStream {
    let (private, transient) = (options.private(), options.has("transient"));
    let default = match default {
        DefaultValue::Kept => quote!(::core::option::Option::Some(#private::default_fn::<Self>())),
        DefaultValue::OfState => {
            quote!(::core::option::Option::Some(#private::state_default::<Self>()))
        }
        DefaultValue::Found => quote!(#private::probe!(Self, DEFAULT)),
        DefaultValue::Unused => quote!(::core::option::Option::None),
    };
    // A stated ability must be there. Any other is found if it is.
    let ability = |option, stated, found| {
        if options.has(option) {
            quote!(#private::#stated::<Self>())
        } else {
            quote!(#private::probe!(Self, #found))
        }
    };
    let (clone, debug) = (
        ability("clone", quote!(clone_fn), quote!(CLONE)),
        ability("debug", quote!(debug_fn), quote!(DEBUG)),
    );
    let codec = match options.has("serde") {
        true => quote!(#private::codec_of::<Self>()),
        false => quote!(#private::probe_serde!(Self, CODEC, ::core::option::Option::None)),
    };
    let versions = (saving.versions.clone()).unwrap_or_else(|| quote!(#private::Versions::FIRST));
    quote! {
        #private::TypeInfo::new::<Self>(
            #data,
            #private::VTable { clone: #clone, debug: #debug, transient: #transient, default: #default, codec: #codec, versions: #versions },
            #private::Casts::All(&[#(#casts),*]),
        )
    }
}
