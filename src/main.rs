//! The `loopdl` command.

fn main() -> std::process::ExitCode {
    loopdl::cli::main()
}
