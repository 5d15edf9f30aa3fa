EXAMPLE := facts/monotonic.ll
SCRIPTS := $(wildcard scripts/*.py)

.PHONY: demo build test lint

# Installs LLVM 22 if it is missing, builds loopdl, and analyses an example.
demo: build
	cargo run --release --locked --quiet -- analyze $(EXAMPLE)

build:
	@scripts/install build
	cargo build --release --locked

# Installs what the tests need, and runs them on both engines.
test:
	@scripts/install build test
	cargo test --locked --all-features

lint:
	@scripts/install build lint
	cargo fmt --check
	cargo clippy --locked --all-targets --all-features -- -D warnings
	$(if $(SCRIPTS),mypy --strict --cache-dir target/mypy $(SCRIPTS))
