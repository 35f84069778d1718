# Skep with its catalog in PostgreSQL. Run ./make-secrets once, and then: docker compose up
services:
  skep:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      SKEP_CATALOG_URL: jdbc:postgresql://postgres:5432/skep?user=skep
      SKEP_CATALOG_PASSWORD_FILE: /run/secrets/postgres_password
      SKEP_AUTH_FIRST_PASSWORD_FILE: /run/secrets/admin_password
      # Safe only while the ports are published on loopback. docs/install.md shows TLS.
      SKEP_AUTH_ALLOW_CLEARTEXT: "true"
      SKEP_WORKER_MAX: "4"
    ports:
      - "127.0.0.1:${HTTP_PORT:-8765}:8765"
      - "127.0.0.1:${HIVE2_PORT:-10000}:10000"
    volumes:
      - home:/var/lib/skep
      - backups:/var/backups/skep
    secrets:
      - admin_password
      - postgres_password
    mem_limit: ${MEMORY:-6g}
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    # Longer than shutdown.drain-timeout.
    stop_grace_period: 45s
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: skep
      POSTGRES_DB: skep
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres_password
    volumes:
      - catalog:/var/lib/postgresql/data
    secrets:
      - postgres_password
    healthcheck:
      # Over TCP, which the temporary server of the first start does not answer.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "skep"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  home:
  backups:
  catalog:

secrets:
  admin_password:
    file: secrets/admin_password
  postgres_password:
    file: secrets/postgres_password
