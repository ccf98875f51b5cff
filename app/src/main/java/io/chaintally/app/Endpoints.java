package io.chaintally.app;

import io.chaintally.app.embedded.ClickHouseLogin;

/** Where a running instance answers: the content of endpoints.json in its data folder. */
public record Endpoints(
    String api, String kafka, String schemaRegistry, ClickHouseLogin clickhouse) {}
