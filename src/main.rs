//! The `loopdl` command.

/// It takes the place of the C library's allocator, for LLVM too, and saves about 7% of the CPU.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    loopdl::cli::main()
}
