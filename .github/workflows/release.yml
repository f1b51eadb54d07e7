# Publishes the images of a tag such as v0.1.0, and points the store at them.
name: Release
on:
  push:
    tags: ["v*"]
permissions: {contents: read}
jobs:
  build:
    strategy:
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: aarch64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    permissions: {contents: read, packages: write}
    env:
      ARCH: ${{ matrix.arch }}
      TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the add-on's version
        run: |
          grep -Fx "version: \"${GITHUB_REF_NAME#v}\"" addon/config.yaml
      - name: Build, try and push
        run: |
          version=${GITHUB_REF_NAME#v}
          image=ghcr.io/${GITHUB_REPOSITORY,,}:$version-$ARCH
          docker build --file addon/Dockerfile --build-arg "BUILD_VERSION=$version" --build-arg "BUILD_ARCH=$ARCH" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$image" .
          docker run --rm "$image" steward demo restore
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker push "$image"
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions: {contents: write, packages: write}
    env:
      TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.repository.default_branch }}
      - name: Join the two images under the version
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker buildx imagetools create --tag "$image" "$image-amd64" "$image-aarch64"
      - name: Point the store at this repository's image
        run: |
          sed -i '/^image:/d; /^url:/d' addon/config.yaml repository.yaml
          echo "url: $GITHUB_SERVER_URL/$GITHUB_REPOSITORY" | tee -a addon/config.yaml >>repository.yaml
          echo "image: ghcr.io/${GITHUB_REPOSITORY,,}" >>addon/config.yaml
          git diff --quiet && exit
          git -c "user.name=$GITHUB_ACTOR" -c "user.email=$GITHUB_ACTOR@users.noreply.github.com" \
            commit --all --message "Point the store at the published image"
          git push
