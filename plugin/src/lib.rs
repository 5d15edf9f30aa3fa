//! The pass plugin. `pass.cpp` does what LLVM's C API cannot, and `loopdl::plugin` the rest.

use std::ffi::{c_char, c_void};

use loopdl::plugin::Compiler;

/// LLVM's `PassPluginLibraryInfo`, whose size `pass.cpp` checks.
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    callbacks: [*const c_void; 2],
}

unsafe extern "C" {
    safe fn loopdl_plugin_info() -> PluginInfo;
}

/// The entry that LLVM looks for. A library that Rust links exports only Rust's symbols.
#[unsafe(export_name = "llvmGetPassPluginInfo")]
extern "C" fn plugin_info() -> PluginInfo {
    loopdl_plugin_info()
}

#[unsafe(no_mangle)]
extern "C" fn loopdl_run(compiler: &Compiler) {
    loopdl::plugin::run(compiler);
}
