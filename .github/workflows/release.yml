name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: .ci/run
      - run: make dist VERSION="${GITHUB_REF_NAME#v}" PUBLISHED=true
        env:
          REPOSITORY_URL: git+${{ github.server_url }}/${{ github.repository }}.git
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          if-no-files-found: error
          path: |
            dist/*.tar.gz
            dist/*.zip
            dist/*.tgz
            dist/checksums.txt

  # Apart from the build, so that no package which the tests install runs beside the tokens.
  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      # Trusted publishing needs npm 11.5.1 or later, whichever one came with Node.js.
      - run: npm install --global npm@11.19.1
      # npm exchanges this job's identity for a short-lived token, so there is no secret to keep.
      - name: Publish to npm, the launcher last
        run: |
          version=${GITHUB_REF_NAME#v}
          tag=latest && [[ $version != *-* ]] || tag=next
          for file in create-loadout-*-*-"$version".tgz "create-loadout-$version.tgz"; do
            # A second run passes over what the first one published.
            [[ $(npm view "${file%-"$version".tgz}@$version" version 2>/dev/null) ]] ||
              npm publish "./$file" --access public --provenance --tag "$tag"
          done
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          flags=(--verify-tag --generate-notes)
          [[ $GITHUB_REF_NAME != *-* ]] || flags+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" ./*.tar.gz ./*.zip checksums.txt
