# Build from the repository's root: docker build -f docker/Dockerfile -t skep .
FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q package -Dmaven.test.skip -pl dist -am \
    && mkdir /opt/skep \
    && tar -xzf dist/target/skep-*.tar.gz -C /opt/skep --strip-components=1

FROM eclipse-temurin:25-jdk-noble AS plain
# python3 is for TRANSFORM's scripts. tini reaps the scripts that a killed worker leaves.
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 python-is-python3 tini \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 skep \
    && useradd --uid 10001 --gid skep --create-home skep \
    && install -d -o skep -g skep -m 0700 /var/lib/skep /var/lib/skep/backups /var/cache/skep /opt/hive/data
COPY --from=build /opt/skep /opt/skep
COPY docker/healthcheck /opt/skep/bin/healthcheck

ENV PATH=/opt/skep/bin:$PATH
ENV SKEP_HOME=/var/lib/skep
ENV SKEP_CACHE=/var/cache/skep
ENV SKEP_BIND=0.0.0.0
# Together these keep the daemon and all workers within the container's memory limit.
ENV SKEP_WORKER_FIT_MEMORY=true
ENV SKEP_JAVA_OPTS=-XX:MaxRAMPercentage=12.5

USER 10001:10001
WORKDIR /home/skep
VOLUME /var/lib/skep
EXPOSE 8765 10000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["healthcheck"]
ENTRYPOINT ["tini", "--", "skep"]
CMD ["server"]

# With --target spark: the same, and Spark's jars. It also runs Spark's master and workers.
FROM plain AS spark
COPY --from=build /source/spark/target/lib /opt/spark/jars
COPY docker/spark-daemon /opt/skep/bin/spark-daemon
ENV SPARK_HOME=/opt/spark

# With --target metastore: Apache's metastore under Skep's user id, so that both can write its folders.
FROM apache/hive:4.0.1 AS metastore
USER root
RUN usermod --uid 10001 hive && install -d /var/lib/metastore && chown -R hive /opt/hive /var/lib/metastore
USER hive

# The last stage is the default.
FROM plain
