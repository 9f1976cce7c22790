//! Hierarchies of transforms, and how they move.
//!
//! Positions are whole numbers and rotations map axes to axes, so no library rounds, and all give the
//! same bits whatever their order of operations.

use crate::Checksum;

/// The number of nodes in a scene.
pub const NODES: usize = 100_000;

/// How nodes hang together.
#[derive(Clone, Copy)]
pub enum Shape {
    /// One root, with all other nodes as its children.
    Wide,
    /// One root, with chains of 1,000 below it.
    Deep,
    /// Binary trees of 10 nodes.
    Small,
    /// One tree, in which each node hangs on any earlier one. Neighbours in it are far apart in memory.
    Random,
}

impl Shape {
    /// Each node that has a parent, with that parent, which is an earlier node.
    pub fn links(self) -> impl Iterator<Item = (usize, usize)> {
        let mut rng = fastrand::Rng::with_seed(5);
        (1..NODES).filter_map(move |node| {
            let parent = match self {
                Self::Wide => 0,
                Self::Deep if node % 1000 == 1 => 0,
                Self::Deep => node - 1,
                Self::Small => node / 10 * 10 + (node % 10).checked_sub(1)? / 2,
                Self::Random => rng.usize(..node),
            };
            Some((node, parent))
        })
    }
}

/// The parent of each node of [`Shape::Small`].
pub fn small_parents() -> Vec<Option<usize>> {
    let mut parents = vec![None; NODES];
    (Shape::Small.links()).for_each(|(node, parent)| parents[node] = Some(parent));
    parents
}

/// The position and the velocity of a node that is spawned or cloned.
pub fn motion(node: usize) -> [[f32; 3]; 2] {
    [[node as f32, 1.0, 2.0], [3.0, node as f32, 4.0]]
}

/// The digest of such a node, with the position of its parent.
pub fn digest_node(motion: [[f32; 3]; 2], above: Option<[f32; 3]>) -> Checksum {
    let above = Checksum::of_floats(&above.unwrap_or_default());
    Checksum::of_floats(motion.as_flattened()).then(above)
}

/// What happens in each frame.
#[derive(Clone, Copy)]
pub enum Activity {
    /// Every node moves.
    AllMove,
    /// So many nodes move, chosen anew at random.
    Move(usize),
    /// So many nodes get a new parent, an earlier node, both chosen anew at random.
    Reparent(usize),
}

/// One change to a node.
pub enum Edit {
    /// Adds this to its height.
    Lift(f32),
    /// Hangs it on this node.
    Attach(usize),
}

impl Activity {
    /// A function that gives the changes of the next frame.
    pub fn frames(self) -> impl FnMut() -> Vec<(usize, Edit)> {
        let (mut rng, mut step) = (fastrand::Rng::with_seed(6), 1.0);
        move || {
            step = -step;
            match self {
                Self::AllMove => {
                    // Unequal steps, or a parent's could undo its child's.
                    (0..NODES)
                        .map(|node| (node, Edit::Lift(step * (1 + node % 3) as f32)))
                        .collect()
                }
                Self::Move(count) => (0..count)
                    .map(|_| (rng.usize(..NODES), Edit::Lift(step)))
                    .collect(),
                Self::Reparent(count) => (0..count)
                    .map(|_| {
                        let node = rng.usize(1..NODES);
                        (node, Edit::Attach(rng.usize(..node)))
                    })
                    .collect(),
            }
        }
    }
}

/// The first position and rotation of each node.
pub fn poses() -> impl Iterator<Item = ([f32; 3], [f32; 4])> {
    let mut rng = fastrand::Rng::with_seed(7);
    (0..NODES).map(move |_| {
        let position = [(); 3].map(|()| f32::from(rng.i8(-4..=4)));
        (
            position,
            [(); 4].map(|()| if rng.bool() { 0.5 } else { -0.5 }),
        )
    })
}

/// The digest of a world matrix, in which the two zeros are the same.
pub fn digest(matrix: [f32; 16]) -> Checksum {
    Checksum::of_floats(&matrix.map(|value| value + 0.0))
}
