# The context is a folder that scripts/build-image writes.
FROM scratch
ARG BUILD_VERSION
ARG BUILD_ARCH
LABEL io.hass.type=app io.hass.version=$BUILD_VERSION io.hass.arch=$BUILD_ARCH
# A static binary and certificates. An archive keeps the files' modes when the folder is copied over Samba.
ADD rootfs.tar /
ENV PATH=/usr/local/bin STEWARD_DATA_DIR=/data
WORKDIR /data
HEALTHCHECK --start-period=60s CMD ["steward", "health"]
CMD ["steward", "run"]
