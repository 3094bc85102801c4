# POSTGRES_PASSWORD=$(openssl rand -hex 16) goes in deploy/.env, with Murph's tokens and keys.
# Then: docker compose -f deploy/compose.yaml up
name: murph

x-murph: &murph
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  stop_grace_period: 2m
  env_file: .env
  environment:
    DATABASE_URL: postgres://murph:${POSTGRES_PASSWORD:?Set it in deploy/.env}@postgres/murph
    REDIS_URL: redis://redis/0
  volumes: [home:/data, models:/home/murph/.cache]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *murph
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz?part=web')"]
  worker:
    <<: *murph
    command: [worker]
    deploy: {replicas: 2}
  scheduler:
    <<: *murph
    command: [scheduler]
  ingress:
    <<: *murph
    command: [ingress]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: murph
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, murph]
      interval: 2s
      retries: 30
  redis:
    # It carries only wake-ups and live updates, so it keeps nothing.
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  home:
  models:
  database:
