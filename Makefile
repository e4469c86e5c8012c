# The few commands that people type. Cargo does the building.

PREFIX ?= /usr/local
# `release` is the fastest library, and `quick` the fastest to rebuild.
PROFILE ?= release
ABIS ?= standard mpich openmpi
# `no` leaves out the Fortran bindings, which makes the build quicker.
FORTRAN ?= yes
# Words for the integration tests, such as a filter: make test-integration ARGS=launcher
ARGS ?=
CARGO ?= cargo
CARGO_TARGET_DIR ?= target

# Recipes read these from the environment, so that a path may hold any character.
export PREFIX DESTDIR ABIS FORTRAN CARGO_TARGET_DIR

TRIAL = $(CARGO_TARGET_DIR)/trial

.PHONY: build install trial demo test test-unit test-models test-integration test-networks test-abi lint header settings clean
.NOTPARALLEL:

build:
	$(CARGO) build --locked --profile $(PROFILE) -p ferry-mpi $(ABIS:%=-p ferry-%) \
		$(if $(filter no,$(FORTRAN)),--no-default-features)

install: build
	scripts/install "$$CARGO_TARGET_DIR/$(PROFILE)" "$$DESTDIR$$PREFIX"

# An installation inside the build directory, for the demonstration and the tests.
trial:
	$(MAKE) --no-print-directory install PROFILE=quick DESTDIR= PREFIX="$(TRIAL)"

demo: ABIS = standard
demo: trial
	"$(TRIAL)/bin/mpicc" -O2 -Wall -Wextra examples/stencil.c -o "$$CARGO_TARGET_DIR/stencil" -lm
	"$(TRIAL)/bin/mpiexec" -n 4 "$$CARGO_TARGET_DIR/stencil"

test: test-unit test-models test-integration test-abi

test-unit:
	$(CARGO) test --locked -p ferry-mpi --lib

test-models:
	RUSTFLAGS="--cfg loom" $(CARGO) test --locked --profile quick --target-dir "$$CARGO_TARGET_DIR/loom" -p ferry-mpi --lib models

test-integration: trial
	TEST_PREFIX="$(TRIAL)" $(CARGO) test --locked -p ferry-tests -- $(ARGS)

test-networks:
	TEST_ALL_NETWORKS=1 $(MAKE) --no-print-directory test-integration ARGS=networks::

test-abi: trial
	$(CARGO) test --locked --profile quick -p ferry-generator

lint:
	scripts/lint

header:
	$(CARGO) run -q --locked --manifest-path abi/header/Cargo.toml >include/mpi.h.new
	mv include/mpi.h.new include/mpi.h
	$(CARGO) run -q --locked -p ferry-generator --bin fortran-sources

settings:
	scripts/settings-page >docs/settings.md

clean:
	$(CARGO) clean
