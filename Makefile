# `make test` and `make demo` work on a fresh Debian 12: each first installs the packages that it lacks.

export PATH := $(PATH):$(HOME)/.cargo/bin

LLVM := $(shell cat targets/llvm-version)
BUILD_PACKAGES := build-essential llvm-$(LLVM)-dev
DEMO_PACKAGES := $(BUILD_PACKAGES) clang-$(LLVM)
TEST_PACKAGES := $(DEMO_PACKAGES) lld-$(LLVM) llvm-$(LLVM)-tools libclc-$(LLVM) z3 cvc5 spirv-tools mesa-vulkan-drivers libvulkan1 python3-venv
PYTHON_LINTERS := ruff==0.17.8 mypy==2.5.0
TRITONS ?= 3.9

PREFIX ?= /usr/local
BUILT := $(or $(CARGO_TARGET_DIR),target)/release
ROOT := $(DESTDIR)$(PREFIX)
# Each shell, and where it looks under share/.
COMPLETIONS := bash:bash-completion/completions/patc zsh:zsh/site-functions/_patc fish:fish/vendor_completions.d/patc.fish

.PHONY: build test test-triton demo bench install uninstall

build:
	tools/need-packages $(BUILD_PACKAGES)
	cargo build --locked --release --workspace

test:
	tools/need-packages $(TEST_PACKAGES)
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	set -e; tools=$$(tools/python-env lint $(PYTHON_LINTERS))/bin; cd python; \
		"$$tools/ruff" format --check; "$$tools/ruff" check; "$$tools/mypy"
	cargo build --locked --workspace
	$(or $(CARGO_TARGET_DIR),target)/debug/patc fmt --check patterns
	cargo test --locked --workspace

# Each version of Triton in TRITONS is a download of about 300 MB. It compiles for AMD GPUs on any machine.
test-triton:
	tools/need-packages $(BUILD_PACKAGES) python3-venv
	cargo build --locked --workspace
	set -e; for version in $(TRITONS); do \
		tools=$$(tools/python-env triton-$$version "triton==$$version.*" pytest)/bin; \
		"$$tools/pip" install --quiet --disable-pip-version-check --force-reinstall ./python; \
		PATH="$(abspath $(or $(CARGO_TARGET_DIR),target))/debug:$$PATH" "$$tools/pytest" -q python/tests; \
	done

demo:
	tools/need-packages $(DEMO_PACKAGES)
	cargo build --locked --release
	tools/demo "$(BUILT)/patc"

bench:
	tools/need-packages $(TEST_PACKAGES) mlir-$(LLVM)-tools time
	cargo build --locked --release --workspace
	cargo run --locked --release --example bench

# Under sudo it installs what `make build` left, so that cargo never runs as root.
install: $(if $(SUDO_USER),,build)
	install -D -m 755 "$(BUILT)/patc" "$(ROOT)/bin/patc"
	install -D -m 644 "$(BUILT)/libpatc_plugin.so" "$(ROOT)/lib/libpatc_plugin.so"
	install -D -m 644 LICENSE "$(ROOT)/share/doc/patc/LICENSE"
	set -e; for each in $(COMPLETIONS); do \
		script=$$("$(BUILT)/patc" completions $${each%%:*}); \
		printf '%s\n' "$$script" | install -D -m 644 /dev/stdin "$(ROOT)/share/$${each#*:}"; \
	done

uninstall:
	rm -f "$(ROOT)/bin/patc" "$(ROOT)/lib/libpatc_plugin.so" "$(ROOT)/share/doc/patc/LICENSE"
	for each in $(COMPLETIONS); do rm -f "$(ROOT)/share/$${each#*:}"; done
