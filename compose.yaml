# Steward beside Home Assistant Container. Put `TOKEN=…` into a file `.env`, then run `docker compose up -d`.
services:
  steward:
    # Build and load this image as docs/installing.md says. Or name the published one: the `image` in
    # addon/config.yaml, with the version as its tag.
    image: localhost/steward:latest
    # Like Home Assistant itself. Steward listens on loopback unless it is told otherwise.
    network_mode: host
    environment:
      STEWARD_HOME_ASSISTANT__URL: http://127.0.0.1:8123
      STEWARD_HOME_ASSISTANT__TOKEN: ${TOKEN:?put a long-lived access token into .env}
    # A steward.toml in this folder is read.
    volumes: [./data:/data]
    restart: unless-stopped
    stop_grace_period: 20s
