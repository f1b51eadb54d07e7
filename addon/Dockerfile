# The context is the repository's root, or the folder that scripts/local-addon writes.
FROM rust:1.95-alpine AS build
RUN apk add --no-cache musl-dev
WORKDIR /steward
COPY . .
RUN cargo build --locked --release

FROM alpine:3.22
ARG BUILD_VERSION
ARG BUILD_ARCH
LABEL io.hass.type=app io.hass.version=$BUILD_VERSION io.hass.arch=$BUILD_ARCH
COPY --from=build /steward/target/release/steward /usr/local/bin/
ENV STEWARD_DATA_DIR=/data
WORKDIR /data
HEALTHCHECK --start-period=60s CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8099/health"]
CMD ["steward", "run"]
