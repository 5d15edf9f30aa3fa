//! Plans and evaluates rules. It knows nothing of LLVM or loops.
