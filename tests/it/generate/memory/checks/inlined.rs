//! The programs as LLVM leaves them: with alias scopes, rotated loops and speculated code.

use super::check_modules;
use crate::support::{Run, llvm_tool};

const PASSES: &str = "-passes=cgscc(function-attrs,inline),\
    function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate))";

#[test]
fn claims_and_rewrites_hold_after_inlining() {
    check_modules(1, &[("accesses in a scope", 20)], |subject, tally| {
        std::fs::write(&subject.input, subject.program.text().replace("noinline", "")).unwrap();
        let text = llvm_tool("opt").args([PASSES, "-S"]).arg(&subject.input).succeed();
        tally.add("accesses in a scope", text.matches("!alias.scope").count());
        std::fs::write(&subject.input, text).unwrap();
        for rewrite in ["assert-claims", "hoist", "drop-checks"] {
            subject.assert_same_output(&subject.apply(rewrite), rewrite);
        }
    });
}
