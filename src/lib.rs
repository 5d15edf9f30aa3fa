//! A declarative loop analyzer for LLVM IR.
//!
//! Load a [`Module`], derive relations from it with an [`Analyzer`], and read the rows of the
//! [`Results`] into types of your own. `loopdl rules list` describes the relations.
//!
//! ```
//! use loopdl::{Analyzer, Module, Rules};
//!
//! #[derive(serde::Deserialize)]
//! struct AddRec {
//!     phi: String,
//!     expr: String,
//! }
//!
//! let module = Module::parse(
//!     "define i64 @f(i64 %n) {
//!      entry:
//!        br label %loop
//!      loop:
//!        %i = phi i64 [ 0, %entry ], [ %next, %loop ]
//!        %next = add i64 %i, 4
//!        %again = icmp ult i64 %next, %n
//!        br i1 %again, label %loop, label %done
//!      done:
//!        ret i64 %i
//!      }",
//! )?;
//! let results = Analyzer::new(&Rules::built_in()?, ["addrec"])?.analyze(&module)?;
//! let found: Vec<AddRec> = results.rows("addrec")?;
//! assert_eq!((&*found[0].phi, &*found[0].expr), ("%i", "{0,+,4}<%loop>"));
//! # Ok::<(), loopdl::Error>(())
//! ```
//!
//! # Nothing here is isolated
//!
//! Every call runs in your process, with no limit on time or memory. Damaged bitcode can crash
//! LLVM's reader inside [`Module::read`] and [`Module::parse`], and a pass can abort inside
//! [`Module::run_passes`]. For inputs that you do not trust, run the `loopdl` command, which
//! loads them in worker processes.

mod algebra;
mod analysis;
mod api;
mod apply;
mod batch;
mod cfg;
#[doc(hidden)]
pub mod cli;
mod demangle;
mod dump;
mod engine;
mod error;
mod extract;
mod facts;
mod html;
mod input;
mod lang;
mod library;
mod llvm;
mod lsp;
mod output;
#[doc(hidden)]
pub mod plugin;
mod report;
mod text;
mod workbench;

pub use api::{Analyzer, Facts, Module, Results, Rules};
pub use error::{Error, ErrorKind};
