//! Makes the alias scopes by which accesses are promised to stay apart.

use std::ptr::null_mut;

use super::loop_id::as_metadata;
use super::sys::core::*;
use super::{Editor, Inst, Value, node_operands};

impl<'m> Editor<'m> {
    /// A new scope in a domain of its own, and the call that declares it, which is in no block.
    pub fn declare_scope(&mut self) -> (Value<'m>, Inst<'m>) {
        const INTRINSIC: &str = "llvm.experimental.noalias.scope.decl";
        let scope = self.distinct_node(vec![as_metadata(self.distinct_node(Vec::new()))]);
        let mut list = self.list_of([scope]).raw();
        // SAFETY: the module and the builder are live. The intrinsic is not overloaded, and takes
        // one list of scopes. With no place, the call is in no block.
        let call = unsafe {
            let id = LLVMLookupIntrinsicID(INTRINSIC.as_ptr().cast(), INTRINSIC.len());
            let callee = LLVMGetIntrinsicDeclaration(self.module.raw, id, null_mut(), 0);
            LLVMClearInsertionPosition(self.builder);
            LLVMSetCurrentDebugLocation2(self.builder, null_mut());
            let ty = LLVMGlobalGetValueType(callee);
            LLVMBuildCall2(self.builder, ty, callee, &mut list, 1, c"".as_ptr())
        };
        (scope, self.adopt(call))
    }

    /// Adds a scope to an instruction's `alias.scope` or `noalias`.
    pub fn add_scope(&mut self, inst: Inst<'m>, kind: &str, scope: Value<'m>) {
        let old = inst.metadata_named(kind).map(node_operands).into_iter().flatten().flatten();
        self.set_metadata(inst, kind, Some(self.list_of(old.chain([scope]))));
    }

    fn list_of(&self, nodes: impl IntoIterator<Item = Value<'m>>) -> Value<'m> {
        let (context, mut nodes) =
            (self.module.context, Vec::from_iter(nodes.into_iter().map(as_metadata)));
        // SAFETY: the context and the nodes are live, and their count is given.
        Value::new(unsafe {
            let list = LLVMMDNodeInContext2(context, nodes.as_mut_ptr(), nodes.len());
            LLVMMetadataAsValue(context, list)
        })
    }
}
