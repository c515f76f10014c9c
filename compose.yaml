# Ulak on PostgreSQL. docs/install.md shows how to write the .env file that it needs.
name: ulak

services:
  ulak:
    build: .
    environment:
      ULAK_DATABASE_URL: postgres://ulak:${POSTGRES_PASSWORD:?see docs/install.md}@postgres:5432/ulak
      ULAK_ADMIN_KEY: ${ULAK_ADMIN_KEY:?see docs/install.md}
      ULAK_ENCRYPTION_KEY: ${ULAK_ENCRYPTION_KEY:?see docs/install.md}
    ports: ["127.0.0.1:8470:8470"]
    depends_on:
      postgres: {condition: service_healthy}
    restart: unless-stopped
    stop_grace_period: 30s # longer than drain-timeout
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: ulak
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see docs/install.md}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ulak]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
