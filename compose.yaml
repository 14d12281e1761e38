# Lorekeep on PostgreSQL. docs/install.md explains it.
name: lorekeep

services:
  lorekeep:
    build: .
    environment:
      LOREKEEP_DATABASE_URL: postgres://lorekeep@postgres/lorekeep?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
      LOREKEEP_ADMIN_KEY: ${LOREKEEP_ADMIN_KEY:-}
      LOREKEEP_DEMO: ${LOREKEEP_DEMO:-false}
    ports:
      - 127.0.0.1:4400:4400
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
    # Longer than the server takes to drain.
    stop_grace_period: 40s
    restart: unless-stopped

  postgres:
    image: postgres:17
    # Keeps trades quick in a long history.
    command: [postgres, -c, wal_compression=lz4]
    environment:
      POSTGRES_USER: lorekeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for PostgreSQL}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that initializes the database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lorekeep]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  data:
  postgres:
