# `make test` and `make demo` work on a fresh Debian 12: each first installs the packages that it lacks.

export PATH := $(PATH):$(HOME)/.cargo/bin

BUILD_PACKAGES := build-essential llvm-22-dev
DEMO_PACKAGES := $(BUILD_PACKAGES) clang-22
TEST_PACKAGES := $(DEMO_PACKAGES) lld-22 llvm-22-tools libclc-22 z3 cvc5 spirv-tools mesa-vulkan-drivers libvulkan1

.PHONY: build test demo bench

build:
	tools/need-packages $(BUILD_PACKAGES)
	cargo build --locked --release --workspace

test:
	tools/need-packages $(TEST_PACKAGES)
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	cargo build --locked --workspace
	cargo test --locked --workspace

demo:
	tools/need-packages $(DEMO_PACKAGES)
	cargo build --locked --release
	tools/demo target/release/patc

bench:
	tools/need-packages $(TEST_PACKAGES) mlir-22-tools time
	cargo build --locked --release
	cargo run --locked --release --example bench
