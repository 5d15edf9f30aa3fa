EXAMPLE := facts/monotonic.ll
SCRIPTS := $(wildcard scripts/*.py)

.PHONY: demo build plugin test lint

# Installs LLVM 22 if it is missing, builds loopdl, and analyses an example.
demo: build
	cargo run --release --locked --quiet -- analyze $(EXAMPLE)

build:
	@scripts/install build
	cargo build --release --locked

# Builds target/release/libloopdl_plugin.so, for clang and opt.
plugin:
	@scripts/install build plugin
	cargo build --release --locked --package loopdl-plugin

# Installs what the tests need, and runs them on both engines.
test:
	@scripts/install build plugin test
	cargo test --locked --workspace --all-features

lint:
	@scripts/install build plugin lint
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	$(if $(SCRIPTS),mypy --strict --cache-dir target/mypy $(SCRIPTS))
