# Publishes the images of a tag such as v0.1.0, and points the store at them.
name: Release
on:
  push:
    tags: ["v*"]
permissions: {contents: read}
jobs:
  build:
    runs-on: ubuntu-24.04
    container:
      image: rust:1.95-bookworm
      # The live tests make a network namespace of their own.
      options: --privileged
    permissions: {contents: read, packages: write}
    defaults: {run: {shell: bash}}
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the add-on's version
        run: |
          grep -Fx "version: \"${GITHUB_REF_NAME#v}\"" addon/config.yaml
      - uses: mamba-org/setup-micromamba@v2
      - name: Build and try both images
        run: PROFILE=release IMAGE_SOURCE=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY scripts/check-image
      - name: Push them under the version
        env:
          STORAGE_DRIVER: vfs
          TOKEN: ${{ github.token }}
        run: |
          buildah manifest create both
          for archive in target/packaging/image/*/image.tar; do
            buildah manifest add both "docker-archive:$archive"
          done
          buildah login --username "$GITHUB_ACTOR" --password-stdin ghcr.io <<<"$TOKEN"
          buildah manifest push --all --format v2s2 both "docker://ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}"
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions: {contents: write}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.repository.default_branch }}
      - name: Point the store at this repository's image
        run: |
          sed -i '/^image:/d; /^url:/d' addon/config.yaml repository.yaml
          echo "url: $GITHUB_SERVER_URL/$GITHUB_REPOSITORY" | tee -a addon/config.yaml >>repository.yaml
          echo "image: ghcr.io/${GITHUB_REPOSITORY,,}" >>addon/config.yaml
          git diff --quiet && exit
          git -c "user.name=$GITHUB_ACTOR" -c "user.email=$GITHUB_ACTOR@users.noreply.github.com" \
            commit --all --message "Point the store at the published image"
          git push
