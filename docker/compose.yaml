# The four stages on Kafka, Confluent's registry and ClickHouse. See docs/deployment.md.
name: chaintally

x-service: &service
  restart: unless-stopped
  stop_grace_period: 1m
  logging:
    driver: local

x-check: &check
  interval: 10s
  timeout: 10s
  retries: 6
  start_period: 2m

x-stage: &stage
  <<: *service
  build:
    context: ..
    dockerfile: docker/Dockerfile
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Any further option, as a CHAINTALLY_* variable.
  env_file:
    - path: options.env
      required: false
  healthcheck:
    <<: *check
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/health/live"]
  depends_on:
    kafka: {condition: service_healthy}
    schema-registry: {condition: service_healthy}
    clickhouse: {condition: service_healthy}

x-stage-variables: &stage-variables
  CHAINTALLY_NETWORK: ${NETWORK:?Set NETWORK in docker/.env}
  CHAINTALLY_CLICKHOUSE: http://clickhouse:8123
  CHAINTALLY_LISTEN: 0.0.0.0
  CHAINTALLY_PORT: 8080
  CHAINTALLY_LOG_FORMAT: ${LOG_FORMAT:-json}

x-writer-variables: &writer-variables
  <<: *stage-variables
  CHAINTALLY_KAFKA: kafka:19092
  CHAINTALLY_SCHEMA_REGISTRY: http://schema-registry:8081
  CHAINTALLY_CLICKHOUSE_USER: chaintally
  CHAINTALLY_CLICKHOUSE_PASSWORD: &writer-password ${WRITER_PASSWORD:?Set WRITER_PASSWORD in docker/.env}

services:
  ingest:
    <<: *stage
    command: [ingest]
    environment:
      <<: *writer-variables
      CHAINTALLY_RPC: ${RPC:?Set RPC in docker/.env}
      CHAINTALLY_CHAIN: ${CHAIN:-evm}
    extra_hosts: ["host.docker.internal:host-gateway"]

  topology:
    <<: *stage
    command: [topology, --data, /data/topology]
    environment: *writer-variables
    volumes: ["topology:/data"]

  sink:
    <<: *stage
    command: [sink, --backup-dir, /backups]
    environment: *writer-variables
    volumes: ["backups:/backups"]

  api:
    <<: *stage
    command: [api]
    environment:
      <<: *stage-variables
      CHAINTALLY_CLICKHOUSE_USER: api
      CHAINTALLY_CLICKHOUSE_PASSWORD: &api-password ${API_PASSWORD:?Set API_PASSWORD in docker/.env}
    ports: ["127.0.0.1:8080:8080"]
    depends_on:
      clickhouse: {condition: service_healthy}

  kafka:
    <<: *service
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_LISTENERS: STAGES://:19092,HOST://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: STAGES://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: STAGES:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: STAGES
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # With no replica, only the disk keeps an acknowledged record through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_TRANSACTION_STATE_LOG_NUM_PARTITIONS: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      <<: *check
      # This starts a JVM.
      interval: 30s
      timeout: 30s
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]

  schema-registry:
    <<: *service
    image: confluentinc/cp-schema-registry:8.3.0
    environment:
      SCHEMA_REGISTRY_HOST_NAME: schema-registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      # Its schemas are kept in a topic, so it needs no volume.
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://kafka:19092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
      SCHEMA_REGISTRY_SCHEMA_COMPATIBILITY_LEVEL: backward_transitive
    ports: ["127.0.0.1:8081:8081"]
    healthcheck:
      <<: *check
      # Confluent is cutting its images down to a minimal base, so this relies on bash alone.
      test:
        - CMD
        - bash
        - -c
        - >-
          exec 3<>/dev/tcp/127.0.0.1/8081 &&
          printf 'GET /subjects HTTP/1.0\r\n\r\n' >&3 &&
          read -r _ status _ <&3 && ((status == 200))
    depends_on:
      kafka: {condition: service_healthy}

  clickhouse:
    <<: *service
    image: clickhouse/clickhouse-server:${CLICKHOUSE_TAG:-26.11.2.4}
    environment:
      # The image makes this user and removes "default".
      CLICKHOUSE_USER: chaintally
      CLICKHOUSE_PASSWORD: *writer-password
      API_PASSWORD: *api-password
      ANALYST_PASSWORD: ${ANALYST_PASSWORD:?Set ANALYST_PASSWORD in docker/.env}
    ports: ["127.0.0.1:8123:8123", "127.0.0.1:9000:9000"]
    volumes:
      - clickhouse:/var/lib/clickhouse
      - ./clickhouse/server.xml:/etc/clickhouse-server/config.d/chaintally.xml:ro
      - ./clickhouse/readers.xml:/etc/clickhouse-server/users.d/readers.xml:ro
    ulimits:
      nofile: 262144
    healthcheck:
      <<: *check
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8123/ping"]

volumes:
  backups:
  clickhouse:
  kafka:
  topology:
