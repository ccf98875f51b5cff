package io.chaintally.app.cli;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.query.GenericRecord;
import io.chaintally.app.embedded.Services;
import io.chaintally.ingest.Finding;
import io.chaintally.schemas.HttpSchemaRegistry;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.server.common.MetadataVersion;

/** Whether outside services answer and take their logins. */
record ServiceChecks(Services services, Checklist list) {
  private static final int PATIENCE_MILLIS = 10_000;

  /** The oldest that the manual names. */
  private static final Runtime.Version CLICKHOUSE = Runtime.Version.parse("26.11");

  void kafka() {
    list.check(
        "Kafka",
        "Check --kafka and --kafka-config, and the brokers' advertised listeners.",
        () -> {
          Admin admin = services.topics("", 1).admin();
          try {
            int brokers =
                admin
                    .describeCluster(new DescribeClusterOptions().timeoutMs(PATIENCE_MILLIS))
                    .nodes()
                    .get()
                    .size();
            return "It takes the login. Brokers: %d. Version: %s."
                .formatted(brokers, version(admin));
          } finally {
            admin.close(Duration.ZERO);
          }
        });
  }

  void registry() {
    list.check(
        "schema registry",
        "Check --schema-registry.",
        () ->
            "It takes the login. Compatibility: %s."
                .formatted(new HttpSchemaRegistry(services.registryUrl()).compatibility()));
  }

  /** Returns whether it answers. */
  boolean clickHouse(Client client) {
    GenericRecord row =
        list.attempt(
            "ClickHouse",
            "Check --clickhouse.",
            () -> client.queryAll("SELECT version(), toUInt8(getSetting('readonly'))").get(0));
    if (row != null) {
      list.add(judge(row.getString(1), row.getInteger(2) != 0));
    }
    return row != null;
  }

  private Finding judge(String version, boolean readOnly) {
    if (readOnly) {
      return Finding.fail(
          "ClickHouse",
          "The user %s can only read, which suits only `chaintally api`. Pass one that can write."
              .formatted(services.writer().user()));
    }
    String release = version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
    return Runtime.Version.parse(release).compareTo(CLICKHOUSE) < 0
        ? Finding.warn(
            "ClickHouse",
            "Version %s may lack settings that Chaintally uses. Use %s or newer."
                .formatted(version, CLICKHOUSE))
        : Finding.ok("ClickHouse", "It takes the login. Version: %s.".formatted(version));
  }

  private static String version(Admin admin) throws ExecutionException, InterruptedException {
    FinalizedVersionRange level =
        admin
            .describeFeatures()
            .featureMetadata()
            .get()
            .finalizedFeatures()
            .get(MetadataVersion.FEATURE_NAME);
    return Stream.of(MetadataVersion.VERSIONS)
        .filter(known -> level != null && known.featureLevel() == level.maxVersionLevel())
        .map(MetadataVersion::shortVersion)
        .findAny()
        .orElse("not known");
  }
}
