//! Builds at run time what the macros build as constants.

use crate::plan::graph::{Op, Scheduled};
use crate::plan::hidden::*;
use crate::plan::planner::edges::unpack;

pub(super) fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub(super) fn ty(name: &str) -> &'static Type {
    let (module, name) = name.rsplit_once("::").unwrap_or(("game", name));
    leak(Type::new::<()>(
        module.to_owned().leak(),
        name.to_owned().leak(),
        "",
        Form::Named,
        &[],
    ))
}

pub(super) fn data(name: &str, kind: DataKind) -> &'static Data {
    leak(Data::unstored(ty(name), kind))
}

pub(super) const PLAIN: ComponentData = ComponentData {
    role: Role::Plain,
    read_only: false,
    sparse: false,
    on: &[],
    implements: &[],
};

pub(super) fn component(name: &str, implements: &[&'static Data]) -> &'static Data {
    data(
        name,
        DataKind::Component(ComponentData {
            implements: implements.to_vec().leak(),
            ..PLAIN
        }),
    )
}

pub(super) fn kind(name: &str) -> &'static Data {
    data(
        name,
        DataKind::Component(ComponentData {
            role: Role::Kind,
            ..PLAIN
        }),
    )
}

pub(super) fn contract(
    name: &str,
    extends: &[&'static Data],
    excludes: &[&'static Data],
) -> &'static Data {
    let excludes = excludes
        .iter()
        .map(|other| other.ty)
        .collect::<Vec<_>>()
        .leak();
    data(
        name,
        DataKind::Contract(ContractData {
            read_only: false,
            extends: extends.to_vec().leak(),
            excludes,
        }),
    )
}

pub(super) fn resource(name: &str, supplied: bool) -> &'static Data {
    data(
        name,
        DataKind::Resource(ResourceData {
            configuration: false,
            supplied,
            state: None,
        }),
    )
}

pub(super) fn event(name: &str) -> &'static Data {
    data(name, DataKind::Event)
}

pub(super) fn row(name: &str, mode: Mode) -> Access {
    Access::Row(leak(Term::Borrow(component(name, &[]), mode)))
}

pub(super) fn query(terms: &[Term]) -> Access {
    Access::Query(Selection {
        terms: leak(Term::All(terms.to_vec().leak())),
        filter: &Term::All(&[]),
    })
}

pub(super) fn function(call: Call, params: &[Access]) -> Function {
    Function {
        method: "",
        call,
        shape: Shape::Either,
        names: &["a", "b", "c", "d", "e", "f", "g", "h"],
        params: params.to_vec().leak(),
        filter: &Term::All(&[]),
        fallible: false,
        runtime: &(),
    }
}

pub(super) fn job(name: &str, params: &[Access]) -> SystemDesc {
    SystemDesc {
        ty: ty(name),
        functions: vec![function(Call::Body, params)].leak(),
        ..*SystemDesc::NOBODY
    }
}

pub(super) fn item(node: Node) -> Item {
    Item {
        node,
        site: 0,
        modifiers: &[],
    }
}

pub(super) fn run(system: SystemDesc) -> Item {
    item(Node::System(leak(system)))
}

pub(super) fn block(block: Block, items: &[Item]) -> Item {
    item(Node::Block(block, items.to_vec().leak()))
}

pub(super) fn when(name: &str, params: &[Access], items: &[Item]) -> Item {
    let condition = SystemDesc {
        kind: SystemKind::Test,
        ..job(name, params)
    };
    block(Block::Guard(Test::When, leak(run(condition).node)), items)
}

impl Item {
    pub(super) fn with(self, modifier: Modifier) -> Self {
        Self {
            modifiers: [self.modifiers, &[modifier]].concat().leak(),
            ..self
        }
    }

    pub(super) fn after(self, name: &str) -> Self {
        self.with(Modifier::After(Target {
            ty: ty(name),
            optional: false,
        }))
    }

    pub(super) fn before(self, name: &str) -> Self {
        self.with(Modifier::Before(Target {
            ty: ty(name),
            optional: false,
        }))
    }

    pub(super) fn at(self, site: u32) -> Self {
        Self { site, ..self }
    }
}

pub(super) fn layout(author: LayoutKind, sections: &[(Phase, &[Item])]) -> Layout {
    let sections = sections
        .iter()
        .map(|(phase, items)| (*phase, &*items.to_vec().leak()));
    Layout {
        name: "Game",
        author,
        needs: &[],
        provides: &[],
        stores: &[],
        sections: sections.collect::<Vec<_>>().leak(),
    }
}

pub(super) fn schedule(name: &str, sections: &[(Phase, &[Item])]) -> Item {
    item(Node::Schedule(
        ty(name),
        leak(layout(LayoutKind::Phases, sections)),
    ))
}

/// The plan of a solver with only `jobs`.
pub(super) fn jobs(items: &[Item]) -> Result<Plan, (u32, String)> {
    plan(&layout(LayoutKind::Solver, &[(Phase::Jobs, items)]))
}

/// The plan, or the site and the text of the error.
pub(super) fn plan(layout: &Layout) -> Result<Plan, (u32, String)> {
    let size = Size::of(layout);
    assert!(
        size.entries <= 200 && size.claims <= 1000 && size.constraints <= 2000,
        "{size:?}"
    );
    let buffers = PlanBuffers::<200, 1000, 4000>::new::<2000, 200>(layout, &size);
    if let Some((site, message)) = buffers.verdict.fault {
        return Err((site, message.as_str().to_owned()));
    }
    let len = buffers.len;
    assert!(len.steps <= size.entries && len.edges <= size.edges && len.data <= size.claims);
    let systems = buffers.systems.iter().flatten();
    let systems = systems.map(|&(desc, enabled)| Scheduled {
        desc,
        name: desc.ty.name,
        enabled,
    });
    let graph = Graph {
        name: layout.name,
        systems: systems.collect::<Vec<_>>().leak(),
        steps: buffers.steps[..len.steps].to_vec().leak(),
        edges: buffers.edges[..len.edges]
            .iter()
            .map(|edge| unpack(*edge))
            .collect::<Vec<_>>()
            .leak(),
        sections: buffers.sections[..len.sections].to_vec().leak(),
    };
    Ok(assemble(
        graph,
        &[],
        &[],
        buffers.regions[..len.regions].to_vec().leak(),
    ))
}

/// The program in a line: names, `!` where commands apply, and `+` before a fused step.
pub(super) fn listing(plan: &Plan) -> String {
    let name = |id| plan.system(id).name();
    let words = plan.graph().steps.iter().map(|step| match step.op {
        Op::Run { system, fused, .. } => {
            format!("{}{}", if fused { "+" } else { "" }, name(system))
        }
        Op::Decide(..) => "?".to_owned(),
        Op::Test(condition, _) | Op::Ask(condition) => format!("{}?", name(condition)),
        Op::Apply => "!".to_owned(),
        Op::Loop { end, .. } => format!("loop..{}", end.index()),
    });
    words.collect::<Vec<_>>().join(" ")
}
