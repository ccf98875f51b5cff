# From the repository's root: docker build --file docker/Dockerfile --tag chaintally .

# The jars hold native code for x86-64 and ARM, so one build serves both.
FROM --platform=$BUILDPLATFORM maven:3.9.11-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --no-transfer-progress --projects app --also-make -Dmaven.test.skip package \
    && mkdir /opt/chaintally \
    && tar -xzf app/target/chaintally-*.tar.gz --strip-components=1 -C /opt/chaintally

FROM eclipse-temurin:17-jre-noble
# Python is for the embedded ClickHouse, Node.js for the Solidity compiler, and curl for health checks.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl nodejs python3 python3-pip \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --non-unique --gid 101 chaintally \
    && useradd --system --non-unique --uid 101 --gid 101 --home-dir /data chaintally \
    && install --directory --owner 101 --group 101 /data /backups
COPY --from=build /opt/chaintally /opt/chaintally
ENV PATH=/opt/chaintally/bin:$PATH HOME=/data XDG_CACHE_HOME=/data/.cache
USER 101:101
WORKDIR /data
EXPOSE 8080 8081 8123 9000 9092
ENTRYPOINT ["chaintally"]
CMD ["--help"]
