//! Makes `!llvm.loop` nodes. None is edited in place, since loops may share one.

use std::ptr::null_mut;

use super::inst::{node_operands, node_text};
use super::sys::core::*;
use super::sys::debuginfo::*;
use super::sys::prelude::LLVMMetadataRef;
use super::{Editor, Value, require};
use crate::error::{Error, Result};

/// The properties of `!llvm.loop` that speak of no dependence, so hold wherever in a nest it stands.
const LOOP_HINTS: &str = "disable_nonforced distribute.enable estimated_trip_count \
    interleave.count isdistributed isvectorized licm_versioning.disable mustprogress peeled.count \
    pipeline.disable pipeline.initiationinterval align unroll.count unroll.disable unroll.enable \
    unroll.full unroll.runtime.disable unroll_and_jam.count unroll_and_jam.disable \
    unroll_and_jam.enable unswitch.partial.disable unswitch.injection.disable vectorize.enable \
    vectorize.predicate.enable vectorize.scalable.enable vectorize.width";

/// Followups may hold followups, and even themselves. Those deeper than this are dropped.
const DEEPEST_FOLLOWUP: usize = 4;

/// How the properties end whose value LLVM's passes read without asking whether there is one.
const NEED_A_VALUE: &str = ".count .width .align .estimated_trip_count .initiationinterval \
    .pipeline.disable .vectorize.enable .predicate.enable .scalable.enable .distribute.enable \
    .isvectorized .isdistributed";

impl<'m> Editor<'m> {
    /// A new node with just the hints and locations of an old one.
    pub fn loop_id_of_hints(&self, id: Value<'m>) -> Value<'m> {
        self.distinct_node(self.hints_in(id, DEEPEST_FOLLOWUP))
    }

    /// A new node with the same properties.
    pub fn loop_id_like(&self, id: Value<'m>) -> Value<'m> {
        self.distinct_node(properties(Some(id)).map(as_metadata).collect())
    }

    /// A node with one more property, in place of any of that name: a name, and perhaps a space
    /// and `true`, `false` or a number. It is the old node if that has the property already.
    pub fn loop_id_with(&self, id: Option<Value<'m>>, property: &str) -> Result<Value<'m>> {
        let (name, value) = property.split_once(' ').unwrap_or((property, ""));
        let value = match value {
            "" => None,
            "true" | "false" => Some(self.integer(1, &[u64::from(value == "true")])?),
            _ => {
                let fault = |_| Error::rules("a property's value is true, false or a number");
                Some(self.integer(32, &[value.parse::<u32>().map_err(fault)?.into()])?)
            }
        };
        let holds_nodes = name.contains(".followup") || name.ends_with(".parallel_accesses");
        require(!name.is_empty() && !holds_nodes, "no text can give this property")?;
        let needs_value = NEED_A_VALUE.split(' ').any(|ending| name.ends_with(ending));
        require(value.is_some() || !needs_value, "this property needs a value after a space")?;
        // SAFETY: the context is live, and each length is given.
        let added = unsafe {
            let context = self.module.context;
            let mut operands =
                vec![LLVMMDStringInContext2(context, name.as_ptr().cast(), name.len())];
            operands.extend(value.map(as_metadata));
            LLVMMDNodeInContext2(context, operands.as_mut_ptr(), operands.len())
        };
        if let Some(id) = id.filter(|_| properties(id).any(|it| as_metadata(it) == added)) {
            return Ok(id);
        }
        let is_other = |&property: &Value<'m>| {
            let its = node_operands(property).first().copied().flatten();
            its.is_none_or(|its| node_text(its) != name.as_bytes())
        };
        Ok(self.distinct_node(
            properties(id).filter(is_other).map(as_metadata).chain([added]).collect(),
        ))
    }

    pub(super) fn distinct_node(&self, mut operands: Vec<LLVMMetadataRef>) -> Value<'m> {
        let context = self.module.context;
        // SAFETY: the nodes are live. Replacing the placeholder frees it, and makes the node
        // its own first operand, which is what makes it distinct.
        unsafe {
            let placeholder = LLVMTemporaryMDNode(context, null_mut(), 0);
            operands.insert(0, placeholder);
            let node = LLVMMDNodeInContext2(context, operands.as_mut_ptr(), operands.len());
            LLVMMetadataReplaceAllUsesWith(placeholder, node);
            Value::new(LLVMMetadataAsValue(context, node))
        }
    }

    /// The operands after the first of a loop's node or of a followup, less all that may be a promise.
    fn hints_in(&self, node: Value<'m>, depth_left: usize) -> Vec<LLVMMetadataRef> {
        let hint = |property: Value<'m>| {
            if is_location(property) {
                return Some(as_metadata(property));
            }
            let name = (*node_operands(property).first()?)?;
            let text = std::str::from_utf8(node_text(name)).ok()?;
            let word = text.strip_prefix("llvm.loop.").unwrap_or_default();
            if text == "llvm.licm.disable" || LOOP_HINTS.split(' ').any(|known| known == word) {
                return Some(as_metadata(property));
            }
            let depth_left = depth_left.checked_sub(1).filter(|_| word.contains(".followup"))?;
            let mut operands = vec![as_metadata(name)];
            operands.extend(self.hints_in(property, depth_left));
            // SAFETY: the operands are live, and their count is given.
            Some(unsafe {
                LLVMMDNodeInContext2(self.module.context, operands.as_mut_ptr(), operands.len())
            })
        };
        properties(Some(node)).filter_map(hint).collect()
    }
}

fn properties(id: Option<Value<'_>>) -> impl Iterator<Item = Value<'_>> {
    id.map(node_operands).unwrap_or_default().into_iter().skip(1).flatten()
}

pub(super) fn as_metadata(value: Value<'_>) -> LLVMMetadataRef {
    // SAFETY: the value is live.
    unsafe { LLVMValueAsMetadata(value.raw()) }
}

pub(super) fn is_location(node: Value<'_>) -> bool {
    // SAFETY: the value is live, and only a node is asked for its kind.
    unsafe {
        !LLVMIsAMDNode(node.raw()).is_null()
            && matches!(
                LLVMGetMetadataKind(LLVMValueAsMetadata(node.raw())),
                LLVMMetadataKind::LLVMDILocationMetadataKind
            )
    }
}
