# A team's installation on one host. Secrets and settings come from .env; see docs/operations.md.
name: memoryreview

x-app: &app
  build: .
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://memoryreview@postgres/memoryreview
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://:${REDIS_PASSWORD:?Put REDIS_PASSWORD in .env}@redis/0
    MEMORYREVIEW_URL: ${MEMORYREVIEW_URL:-}
  # The secret key, and uploads on their way from web to worker.
  volumes: ["data:/data"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  networks: [default, private]
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging: &logging
    driver: local

services:
  web:
    <<: *app
    command: [serve, --host, 0.0.0.0, --no-worker, --processes, "${WEB_PROCESSES:-2}"]
    # Only the TLS proxy on this host should reach it.
    ports: ["127.0.0.1:${WEB_PORT:-8000}:8000"]

  worker:
    <<: *app
    command: [worker, --concurrency, "${WORKER_CONCURRENCY:-2}"]
    healthcheck: { disable: true }

  beat:
    <<: *app
    command: [beat]
    healthcheck: { disable: true }

  postgres:
    image: postgres:17-alpine
    # By default PostgreSQL logs each statement that fails, with the text that it was to save.
    command: [postgres, -c, max_connections=200, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: memoryreview
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, memoryreview]
      interval: 5s
      start_period: 60s
    networks: [private]
    shm_size: 256mb
    restart: unless-stopped
    logging: *logging

  redis:
    image: redis:7-alpine
    # It only carries word of jobs, so it keeps nothing on disk.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?Put REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Put REDIS_PASSWORD in .env}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
    networks: [private]
    restart: unless-stopped
    logging: *logging

networks:
  private:
    internal: true

volumes:
  data:
  postgres:
