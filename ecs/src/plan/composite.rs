//! Finds the way around a parameter that is made of others.
//!
//! The *nodes* of an `Access` are itself and all that is in it, counted in pre-order from 1.

use super::buffer::each;
use crate::meta::system::{Access, SystemDesc};

/// The fields of a struct, or the members of a `ParamSet`. Any other parameter has none.
pub(super) const fn members(access: &Access) -> &'static [Access] {
    use Access::*;
    match *access {
        All(members, _) | OneOf(members) => members,
        Row(_) | Query(_) | Pairs { .. } | Recheck(_) | PairReader(_) => &[],
        Resource(..) | OptionalResource(..) | Event(..) | Membership(_) => &[],
        Reduce(_) | Inbox(_) | Own(_) | Index(_) => &[],
        Input(_) | HiddenInput | Wrong | State(_) | Commands | World(_) => &[],
    }
}

pub(super) const fn count_nodes(access: &Access) -> u32 {
    let mut count = 1;
    each!(for member in members(access) {
        count += count_nodes(member);
    });
    count
}

/// The position of the member of `access` that holds `node`, and the number of nodes before that member.
pub(super) const fn member_with(access: &Access, node: u32) -> Option<(usize, u32)> {
    let (mut position, mut before) = (0, 1);
    each!(for member in members(access) {
        let end = before + count_nodes(member);
        if before < node && node <= end {
            return Some((position, before));
        }
        (position, before) = (position + 1, end);
    });
    None
}

/// Whether one of `params` is, or holds, a type that the compiler has refused.
pub(super) const fn has_wrong(params: &[Access]) -> bool {
    each!(for param in params {
        if matches!(param, Access::Wrong) {
            return true;
        } else if let Access::All(members, _) | Access::OneOf(members) = param
            && has_wrong(members)
        {
            return true;
        }
    });
    false
}

/// The index that has `wanted` others before it in `params`, or else the number of indexes there.
pub(super) const fn nth_index(
    params: &[Access],
    wanted: usize,
) -> Result<&'static SystemDesc, usize> {
    let mut count = 0;
    each!(for param in params {
        match *param {
            Access::Index(index) if count == wanted => return Ok(index),
            Access::Index(_) => count += 1,
            Access::All(members, _) | Access::OneOf(members) => {
                match nth_index(members, wanted - count) {
                    Ok(index) => return Ok(index),
                    Err(inside) => count += inside,
                }
            }
            _ => {}
        }
    });
    Err(count)
}

/// The first node that is an `Inbox`.
pub(super) const fn first_inbox(access: &Access) -> Option<u32> {
    let mut before = 1;
    each!(for member in members(access) {
        if let Some(node) = first_inbox(member) {
            return Some(before + node);
        }
        before += count_nodes(member);
    });
    if let Access::Inbox(_) = access {
        Some(1)
    } else {
        None
    }
}

/// Whether one parameter holds its nodes `a` and `b` at once. It does if the innermost node around both
/// is a struct. A leaf, such as `Pairs`, keeps its own parts apart.
pub(super) const fn held_at_once(access: &Access, a: u32, b: u32) -> bool {
    match (member_with(access, a), member_with(access, b)) {
        (Some((first, before)), Some((second, _))) if first == second => {
            held_at_once(&members(access)[first], a - before, b - before)
        }
        _ => matches!(access, Access::All(..)),
    }
}
