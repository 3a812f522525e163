name: Tools
description: Installs what the Makefile needs beyond the runner's own Rust, Gradle, Maven and PostgreSQL.
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v4
      with:
        distribution: temurin
        java-version: 17
        cache: gradle
    - uses: mamba-org/setup-micromamba@v2
    - run: sudo apt-get update && sudo apt-get install --yes qemu-user mmdebstrap debian-archive-keyring
      shell: bash
