//! From a function or an `impl` block to a [`System`].

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Block, FnArg, Generics, ImplItem, ImplItemFn, ItemFn, ItemImpl, Pat, ReceiverKind,
    ReturnType, Safety, Signature, Type, parse_quote,
};

use super::input::Input;
use super::namesake::Namesake;
use super::syntax::{FILTER_OPTIONS, Function, Macro, Owner, Parameter, Role, System, last_name};
use super::{body, locals};
use crate::lifetimes::{MakeStatic, arguments_of, without_lifetimes};
use crate::nesting::balanced;
use crate::options::{Form, Options, is_named, mistake_in};
use crate::stored::is_generic;
use crate::terms::{Use, for_each_target, may_be_unsized};
use crate::walk::Visitor;

const MOST_PARAMETERS: usize = 16;

pub(super) fn function(which: Macro, options: &mut Options, item: &mut ItemFn) -> System {
    for attribute in item.attrs.extract_if(.., |it| is_named(it, which.name())) {
        options.add_attribute(which.name(), which.options(), &attribute);
    }
    if let Some(option) = ["debug", "version", "upgrades"]
        .iter()
        .find_map(|it| options.find(it))
        .cloned()
    {
        options.refuse(
            &option,
            format!("`{option}` is about a system's state, and a function has none: remove it"),
        );
    }
    body::inline(&mut item.attrs);
    let (name, generics) = (&item.sig.ident, without_lifetimes(&item.sig.generics));
    let (arguments, namesake) = (
        arguments_of(&generics),
        Namesake::of(item, which.is_index()),
    );
    let path = quote!(#name::<#(#arguments),*>);
    let filter = filter(options);
    let function = match item.sig.receiver() {
        Some(receiver) if which.is_index() => Err(mistake_in(
            receiver,
            "an index is a free function of components, so it cannot take `self`",
        )),
        None if which.is_index() => signature(
            &options.private(),
            &generics,
            Role::Plain,
            &item.sig,
            path,
            filter,
        )
        .inspect(|_| body::keep_references(&mut item.block)),
        Some(receiver) => Err(mistake_in(
            receiver,
            format!(
                "put `#[{}]` on the whole `impl` block, not on a method",
                which.name()
            ),
        )),
        None => prepared(
            &options.private(),
            &generics,
            Role::Plain,
            (&mut item.sig, &mut item.block),
            path,
            filter,
        ),
    };
    let functions = function
        .map_err(|error| options.note(error))
        .into_iter()
        .collect();
    System {
        which,
        owner: Owner::Function(namesake),
        generics,
        functions,
    }
}

pub(super) fn block(
    which: Macro,
    options: &mut Options,
    item: &mut ItemImpl,
) -> syn::Result<System> {
    for attribute in item.attrs.extract_if(.., |it| is_named(it, which.name())) {
        options.add_attribute(which.name(), which.options(), &attribute);
    }
    if let Some((name, _)) = &item.trait_ {
        return Err(mistake_in(
            name,
            format!(
                "`#[{}]` goes on a plain `impl` block, not on that of a trait",
                which.name()
            ),
        ));
    }
    let generics = without_lifetimes(&item.generics);
    let methods = item.items.iter_mut().filter_map(|item| {
        if let ImplItem::Fn(method) = item {
            Some(method)
        } else {
            None
        }
    });
    // Every method is visited, so that none keeps an attribute of ours after an error.
    let parsed: Vec<_> = methods
        .filter_map(|it| method(options, &generics, it).transpose())
        .collect();
    let functions = parsed
        .into_iter()
        .collect::<syn::Result<Vec<_>>>()
        .and_then(|mut functions| {
            functions.sort_by_key(|function| function.role);
            check_roles(options, &functions, &item.self_ty).map(|()| functions)
        });
    let functions = functions
        .map_err(|error| options.note(error))
        .unwrap_or_default();
    Ok(System {
        which,
        owner: Owner::State(item.self_ty.clone()),
        generics,
        functions,
    })
}

/// A method that the solver calls. Any other is the user's own business.
fn method(
    options: &mut Options,
    generics: &Generics,
    item: &mut ImplItemFn,
) -> syn::Result<Option<Function>> {
    let actions: Vec<Attribute> = item
        .attrs
        .extract_if(.., |it| is_named(it, "solver_action"))
        .collect();
    let (role, filter) = match (&*actions, Role::of_method(&item.sig.ident)) {
        ([], None) => return Ok(None),
        ([], Some(Role::ForEach)) => (Role::ForEach, filter(options)),
        ([], Some(role)) => (role, None),
        ([action], _) => action_method(options, action)?,
        ([_, second, ..], _) => {
            return Err(mistake_in(
                second,
                "a method runs in one phase: write a second method for the other",
            ));
        }
    };
    body::inline(&mut item.attrs);
    let name = item.sig.ident.clone();
    if item.sig.receiver().is_none() {
        return Err(mistake_in(
            &name,
            format!("`{name}` must take `&self` or `&mut self` first"),
        ));
    }
    if is_generic(&item.sig.generics) {
        return Err(mistake_in(
            &item.sig.generics,
            "a method of a system cannot be generic: put the parameter on the type",
        ));
    }
    let function = prepared(
        &options.private(),
        generics,
        role,
        (&mut item.sig, &mut item.block),
        quote!(Self::#name::<>),
        filter,
    )?;
    if let Role::Activate | Role::Deactivate = role
        && let Some(parameter) = function
            .parameters
            .iter()
            .find(|parameter| parameter.input.is_some())
    {
        return Err(mistake_in(
            &parameter.tokens,
            format!("`{name}` runs before any group or phase, so it cannot take an input"),
        ));
    }
    Ok(Some(function))
}

fn action_method(
    system: &mut Options,
    attribute: &Attribute,
) -> syn::Result<(Role, Option<TokenStream>)> {
    let known = [
        FILTER_OPTIONS,
        &[
            ("on_scheduling", Form::Flag),
            ("on_jobs_complete", Form::Flag),
        ],
    ]
    .concat();
    let krate = system.krate();
    let mut options = Options::parse("solver_action", &known, quote!(crate = #krate));
    options.add_attribute("solver_action", &known, attribute);
    let filter = filter(&mut options);
    let role = match (
        options.has("on_scheduling"),
        options.has("on_jobs_complete"),
    ) {
        (true, false) => Ok(Role::OnScheduling),
        (false, true) => Ok(Role::OnJobsComplete),
        _ => Err(mistake_in(
            attribute,
            "name one phase: `#[solver_action(on_scheduling)]` or `#[solver_action(on_jobs_complete)]`",
        )),
    };
    options.into_result().and(role).map(|role| (role, filter))
}

fn check_roles(options: &Options, functions: &[Function], ty: &Type) -> syn::Result<()> {
    match functions {
        [first, second, ..] if first.role == Role::Update && second.role.is_body() => {
            Err(mistake_in(
                &second.name,
                format!(
                    "a system has either `update`, or any of `pre`, `for_each` and `post`: rename `update` to `pre` or `post`, or remove `{}`",
                    second.name
                ),
            ))
        }
        [] => Err(mistake_in(
            ty,
            "a stateful system needs a method `update`, or any of `pre`, `for_each` and `post`",
        )),
        _ => match FILTER_OPTIONS
            .iter()
            .find_map(|(name, _)| options.find(name))
        {
            Some(option)
                if functions
                    .iter()
                    .all(|function| function.role != Role::ForEach) =>
            {
                Err(mistake_in(
                    option,
                    format!(
                        "`{option}` filters the entities of `for_each`, and this system has none: put the filter on a `Query`"
                    ),
                ))
            }
            _ => Ok(()),
        },
    }
}

/// Reads the signature of a function, and then adapts the function to being a system.
fn prepared(
    private: &TokenStream,
    generics: &Generics,
    role: Role,
    (written, block): (&mut Signature, &mut Block),
    path: TokenStream,
    filter: Option<TokenStream>,
) -> syn::Result<Function> {
    let mut function = signature(private, generics, role, written, path, filter)?;
    body::capture_no_borrow(written, generics);
    body::add_prologue(private, generics, &mut function, written, block);
    Ok(function)
}

fn signature(
    private: &TokenStream,
    generics: &Generics,
    role: Role,
    signature: &Signature,
    path: TokenStream,
    filter: Option<TokenStream>,
) -> syn::Result<Function> {
    if let Some(token) = &signature.asyncness {
        return Err(mistake_in(
            token,
            "a system runs to its end in each call, so it cannot be `async`",
        ));
    }
    if let Safety::Unsafe(token) = &signature.safety {
        return Err(mistake_in(
            token,
            "a solver cannot keep the promise of an `unsafe fn`: put an `unsafe` block inside",
        ));
    }
    if let Some(extra) = signature.inputs.iter().nth(MOST_PARAMETERS) {
        let message = format!(
            "a system takes at most {MOST_PARAMETERS} parameters: put query terms in a tuple or a `#[derive(QueryData)]` struct, and others in a `#[derive(SystemParam)]` struct"
        );
        return Err(mistake_in(extra, message));
    }
    let parameters = signature
        .inputs
        .iter()
        .map(|input| parameter(private, generics, input, signature))
        .collect::<syn::Result<_>>()?;
    let output = match &signature.output {
        ReturnType::Type(_, ty) => Some(ty.span()),
        ReturnType::Default => None,
    };
    Ok(Function {
        role,
        name: signature.ident.clone(),
        path,
        parameters,
        output,
        filter,
    })
}

fn parameter(
    private: &TokenStream,
    generics: &Generics,
    input: &FnArg,
    signature: &Signature,
) -> syn::Result<Parameter> {
    let typed = match input {
        FnArg::Typed(typed) => typed,
        FnArg::Receiver(receiver) => {
            let mutability = match &receiver.kind {
                ReceiverKind::Reference(_, _, mutability) => mutability,
                ReceiverKind::Typed(_, ty) if let Type::Reference(to) = &**ty => &to.mutability,
                _ => {
                    return Err(mistake_in(
                        receiver,
                        "the solver keeps the state, so take `&self` or `&mut self`",
                    ));
                }
            };
            let ty = if mutability.is_some() {
                quote!(#private::StateMut<Self>)
            } else {
                quote!(#private::StateRef<Self>)
            };
            return Ok(Parameter {
                name: "self".into(),
                tokens: receiver.to_token_stream(),
                ty,
                input: None,
                holders: Vec::new(),
                has_projection: false,
                is_checked_in_body: false,
            });
        }
    };
    let mut ty = (*typed.ty).clone();
    let mut opaque = FindImplTrait(None);
    opaque.walk(&mut ty);
    if let Some(opaque) = opaque.0 {
        return Err(mistake_in(
            opaque,
            "a schedule cannot name an `impl Trait` argument: write a type parameter",
        ));
    }
    let input = Input::recognise(&ty, signature);
    MakeStatic::all_of(&signature.generics).walk(&mut ty);
    for_each_target(&mut ty, &mut |target, how| {
        let name = syn::parse2(target.to_token_stream());
        if how == Use::Borrow && name.is_ok_and(|name| may_be_unsized(generics, &name)) {
            *target = parse_quote!(#private::Exact<#target>);
        }
    });
    let mut singles = FindSingle(false);
    singles.walk(&mut ty);
    let has_projection = singles.0;
    let name = match &*typed.pat {
        Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
        pattern => pattern.to_token_stream().to_string().replace(" ,", ","),
    };
    let (pattern, colon, written) = (&typed.pat, typed.colon_token, &typed.ty);
    let holders = locals::holders(&ty);
    let ty = input
        .as_ref()
        .map_or_else(|| ty.to_token_stream(), |input| input.param(private));
    Ok(Parameter {
        name,
        tokens: quote!(#pattern #colon #written),
        ty,
        input,
        holders,
        has_projection,
        is_checked_in_body: false,
    })
}

/// The filter type that the options state, if any.
fn filter(options: &mut Options) -> Option<TokenStream> {
    let (private, mut parts) = (options.private(), Vec::new());
    for (option, filter) in [
        ("with", quote!(With)),
        ("without", quote!(Without)),
        ("added", quote!(Added)),
        ("changed", quote!(Changed)),
    ] {
        parts.extend(
            options
                .list::<Type>(option)
                .iter()
                .map(|ty| quote!(#private::#filter<#ty>)),
        );
    }
    for types in options.lists::<Type>("any_of") {
        let each = types.iter().map(|ty| quote!(#private::With<#ty>));
        parts.push(balanced(
            each.collect(),
            &|it| quote!(#private::Or<(#(#it,)*)>),
        ));
    }
    parts.extend(options.has("reactive").then(|| quote!(#private::Reactive)));
    match parts.len() {
        0 | 1 => parts.pop(),
        _ => Some(balanced(parts, &|it| quote!((#(#it,)*)))),
    }
}

struct FindImplTrait(Option<Type>);

impl Visitor for FindImplTrait {
    fn at_type(&mut self, ty: &mut Type) {
        if let Type::ImplTrait(_) = ty {
            self.0.get_or_insert_with(|| ty.clone());
        }
    }
}

struct FindSingle(bool);

impl Visitor for FindSingle {
    fn at_type(&mut self, ty: &mut Type) {
        self.0 |= last_name(ty).is_some_and(|name| name == "Single");
    }
}
