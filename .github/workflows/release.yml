name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: make dist
      - name: Take the checksum, which fails if the tag is not the jar's version
        working-directory: build/dist
        run: sha256sum "cdc-json-native-${GITHUB_REF_NAME#v}.jar" >SHA256SUMS
      - name: Test the jar that will be released
        run: make lint test-all GRADLE_FLAGS=-Pportable
      - run: gh release create "$GITHUB_REF_NAME" build/dist/* --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
