# graphrec with Neo4j's own image. See docs/production.md.
name: graphrec

x-graphrec: &graphrec
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    neo4j:
      condition: service_healthy
  # Any other GRAPHREC_ setting can go in the same file.
  env_file:
    - path: .env
      required: false
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?put NEO4J_PASSWORD in docker/.env}
    # A proxy on the host arrives from Docker's network, and nothing else can reach the port.
    GRAPHREC_SERVE_TRUSTED_PROXIES: 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16
  volumes:
    - workspace:/workspace
    - cache:/cache
    - backups:/backups

x-logging: &logging
  driver: local # It rotates, unlike the default.

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    stop_grace_period: 2m
    logging: *logging
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?put NEO4J_PASSWORD in docker/.env}
      NEO4J_server_memory_heap_max__size: ${HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${PAGE_CACHE:-1g}
      NEO4J_db_checkpoint_interval_time: 30s
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
      - graph-logs:/logs
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474/"]
      interval: 10s
      timeout: 5s
      retries: 6
      start_period: 10m # After a crash it replays its log first.

  graphrec:
    <<: *graphrec
    restart: unless-stopped
    stop_grace_period: 30s
    logging: *logging
    ports:
      - 127.0.0.1:${PORT:-8000}:8000

  # docker compose run --rm trainer
  trainer:
    <<: *graphrec
    profiles: [gpu]
    command: [train, --device, cuda]
    shm_size: 2g
    healthcheck:
      disable: true
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]

volumes:
  graph:
  graph-logs:
  workspace:
  cache:
  backups:
