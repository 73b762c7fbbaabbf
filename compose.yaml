# Turno, PostgreSQL and Redis. The three secrets come from .env; docs/operating.md shows how to make them.
services:
  turno:
    build: .
    init: true
    restart: unless-stopped
    # Turno takes up to 75 s to finish its running turns and send their replies.
    stop_grace_period: 80s
    ports:
      - 127.0.0.1:${PORT:-4000}:4000
    env_file:
      - path: .env
        required: false
    environment:
      HOST: 0.0.0.0
      PORT: 4000
      # From the shell or from .env. Without it the container, and so each new agent, is in UTC.
      TZ:
      DATABASE_URL: postgres://turno:${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}@postgres:5432/turno
      REDIS_URL: redis://redis:6379
      TURNO_ADMIN_TOKEN: ${TURNO_ADMIN_TOKEN:?make one with openssl rand -hex 32}
      TURNO_SECRET_KEY: ${TURNO_SECRET_KEY:?make one with openssl rand -hex 32}
    volumes:
      - files:/data
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    stop_grace_period: 60s
    shm_size: 256mb
    environment:
      POSTGRES_USER: turno
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 32}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that first sets the database up listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=turno]
      interval: 5s
      retries: 24

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only locks and wake-ups, so it saves nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  files:
  postgres:
