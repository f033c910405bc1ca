# docs/operators.md explains the settings. Put them in a file named .env beside this one.
name: deadheat

x-site: &site
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://deadheat:${POSTGRES_PASSWORD:?Set it in .env}@postgres/deadheat
    REDIS_URL: redis://redis:6379/0

services:
  web:
    <<: *site
    command: [deadheat, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"] # for a TLS proxy on this machine
    volumes: ["data:/data"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  fast:
    <<: *site
    command: [celery, -A, leaderboard, worker, -Q, fast, -c, "2", -n, "fast@%h"]
    depends_on:
      web: { condition: service_healthy } # it migrates the database

  slow:
    <<: *site
    command: [celery, -A, leaderboard, worker, -Q, slow, -c, "2", -n, "slow@%h"]
    volumes: ["data:/data"] # corpora, unless DEADHEAT_STORAGE_URL is set
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: deadheat
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, deadheat]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it holds nothing that the database does not

volumes:
  data:
  postgres:
