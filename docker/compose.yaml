# Skep with its catalog in PostgreSQL. Run ./make-secrets once, and then: docker compose up
services:
  skep:
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: ${IMAGE:-plain}
    environment:
      SKEP_CATALOG_URL: jdbc:postgresql://postgres:5432/skep?user=skep
      SKEP_CATALOG_PASSWORD_FILE: /run/secrets/postgres_password
      SKEP_AUTH_FIRST_PASSWORD_FILE: /run/secrets/admin_password
      # Safe only while the ports are published on loopback. docs/install.md shows TLS.
      SKEP_AUTH_ALLOW_CLEARTEXT: "true"
      SKEP_WORKER_MAX: "4"
      # For the profile spark, which spark.env switches to.
      SKEP_SKEP_ENGINE: ${ENGINE:-embedded}
      SKEP_SKEP_SPARK_SECRET_FILE: /run/secrets/spark_secret
      SKEP_SKEP_SPARK_SHARED_DISK: "true"
      SKEP_SPARK_MASTER: spark://spark-master:7077
      SKEP_SPARK_DRIVER_HOST: skep
      SKEP_SPARK_EXECUTOR_CORES: "1"
      # For the profile metastore, which metastore.env switches to.
      SKEP_HIVE_METASTORE_URIS: ${METASTORE:-}
      SKEP_METASTORE_WRITABLE: ${METASTORE_WRITABLE:-}
    ports:
      - "127.0.0.1:${HTTP_PORT:-8765}:8765"
      - "127.0.0.1:${HIVE2_PORT:-10000}:10000"
    volumes:
      - home:/var/lib/skep
      - backups:/var/lib/skep/backups
      - warehouse:/opt/hive/data
    secrets:
      - admin_password
      - postgres_password
      - spark_secret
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

  metastore:
    profiles: [metastore]
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: metastore
    environment:
      SERVICE_NAME: metastore
      SERVICE_OPTS: -Djavax.jdo.option.ConnectionURL=jdbc:derby:/var/lib/metastore/derby;create=true
    volumes:
      - metastore:/var/lib/metastore
      - warehouse:/opt/hive/data
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    restart: unless-stopped

  spark-master: &spark
    profiles: [spark]
    build:
      context: ..
      dockerfile: docker/Dockerfile
      target: spark
    entrypoint: [tini, --, spark-daemon]
    command: [master.Master, --host, spark-master, --port, "7077"]
    secrets:
      - spark_secret
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    healthcheck:
      disable: true
    restart: unless-stopped

  spark-worker-1: &spark-worker
    <<: *spark
    command: [worker.Worker, --cores, "2", --memory, 2g, "spark://spark-master:7077"]
    # The warehouse is in the home. A real cluster keeps it on HDFS or S3 instead.
    volumes:
      - home:/var/lib/skep

  spark-worker-2: *spark-worker

volumes:
  home:
  backups:
  catalog:
  metastore:
  warehouse:

secrets:
  admin_password:
    file: secrets/admin_password
  postgres_password:
    file: secrets/postgres_password
  spark_secret:
    file: secrets/spark_secret
