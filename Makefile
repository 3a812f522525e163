# docs/building.md says what each target needs.

GRADLE = scripts/gradle $(GRADLE_FLAGS)
FUZZ_WORKSPACE = --manifest-path native/fuzz/Cargo.toml
FUZZ_SECONDS ?= 60
TEST_JDKS ?= 11 17 21 25
MAVEN_REPOSITORY = $(CURDIR)/build/maven-repository

.PHONY: jar test test-rust test-java test-all test-emulated test-aarch64 test-maven miri
.PHONY: demo bench fuzz format lint lint-rust lint-java dist publish-local clean

jar:
	$(GRADLE) jar

test: test-java test-rust

# With the plus sign, cargo takes its jobs from those of make.
test-rust:
	+cargo test --workspace --locked

test-java:
	$(GRADLE) --continue test parityTest brokerTest mysqlTest

# Gradle builds of one directory cannot run at the same time.
test-all:
	$(MAKE) --jobs=1 test test-emulated test-aarch64 test-maven
	for version in $(TEST_JDKS); do \
		jdk=$$(scripts/jdk-home $$version) && $(GRADLE) parityTestAll -PparityScale=1 -PtestJdk="$$jdk" || exit; \
	done
	$(GRADLE) databaseTest consumerTest

test-emulated:
	scripts/portable-toolchain scripts/test-emulated

test-aarch64:
	$(GRADLE) -Pportable parityTestAarch64

# The repository is the build's own, so the job cannot resolve a jar that was published earlier.
test-maven:
	rm -rf $(MAVEN_REPOSITORY)/io/cdcjson build/maven-job
	$(GRADLE) -Pportable -Dmaven.repo.local=$(MAVEN_REPOSITORY) publishToMavenLocal
	mvn --batch-mode --quiet -Dmaven.repo.local=$(MAVEN_REPOSITORY) --file parity-tests/maven-job package
	java -cp build/maven-job/job.jar io.cdcjson.job.FatJarCheck

# The AVX2 code runs only if Miri is told that the CPU has it.
miri:
	RUSTFLAGS='-C target-feature=+avx2,+bmi1,+bmi2,+lzcnt,+popcnt' \
		cargo +nightly miri test --locked --package cdc-json-core --lib

demo:
	$(GRADLE) --quiet demo

bench:
	cargo bench --locked --package cdc-json-benches
	$(GRADLE) formatBench kafkaBench

fuzz:
	scripts/fuzz $(FUZZ_SECONDS)

format:
	cargo fmt --all
	cargo fmt $(FUZZ_WORKSPACE)
	$(GRADLE) formatJava

lint: lint-rust lint-java

lint-rust:
	cargo fmt --all --check
	cargo fmt $(FUZZ_WORKSPACE) --check
	+cargo clippy --workspace --all-targets --locked -- -D warnings
	+cargo clippy $(FUZZ_WORKSPACE) --target-dir target --all-targets -- -D warnings

lint-java:
	$(GRADLE) lintJava

dist:
	$(GRADLE) -Pportable jar

publish-local:
	$(GRADLE) -Pportable publishToMavenLocal

clean:
	rm -rf build target native/fuzz/target
