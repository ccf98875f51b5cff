package io.chaintally.sink;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ServerException;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.chaintally.schemas.Failure;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The right to write a network's tables, which the newest writer takes from all others.
 *
 * <p>Every write names an HTTP session that must exist, and ClickHouse runs one request of a
 * session at a time. So once a newcomer has closed that session, no write of the old holder is
 * under way and none can follow, however long that process was frozen.
 */
public final class Lease {
  private static final int SESSION_NOT_FOUND = 372;
  private static final int SESSION_IS_LOCKED = 373;
  private static final String TIMEOUT_SECONDS = "3600";

  private final Database unfenced;
  private final String holder = UUID.randomUUID().toString();
  private boolean wasHeld;

  public Lease(Client client, String network) {
    unfenced = new Database(client, network);
  }

  static Map<String, String> settingsFor(@Nullable String session) {
    return session == null
        ? Map.of()
        : Map.of("session_id", session, "session_check", "1", "session_timeout", TIMEOUT_SECONDS);
  }

  /** Can be called again after an error, unless another writer has come since. */
  Database take() throws InterruptedException {
    if (wasHeld && writers().stream().anyMatch(other -> !other.startsWith(holder))) {
      throw new Failure(
          "Another sink or a db command has taken over the network " + unfenced.name(),
          "Run one sink for each network");
    }
    Database own =
        new Database(unfenced.client(), unfenced.name(), holder + "." + UUID.randomUUID());
    // Written before the others are read, so of two that start together one sees the other.
    unfenced
        .client()
        .queryAll(
            "INSERT INTO _writers SELECT '%s'".formatted(own.session()),
            own.settings().serverSetting("session_check", "0"));
    wasHeld = true;
    for (String other : writers()) {
      if (!other.equals(own.session())) {
        while (!tryClose(other)) {
          Thread.sleep(100);
        }
        unfenced
            .client()
            .queryAll(
                "ALTER TABLE _writers DELETE WHERE session = {session:String}",
                Map.of("session", other),
                own.settings());
      }
    }
    return own;
  }

  private List<String> writers() {
    return Lists.transform(unfenced.query("SELECT session FROM _writers"), row -> row.getString(1));
  }

  private boolean tryClose(String session) {
    Database other = new Database(unfenced.client(), unfenced.name(), session);
    try {
      // A session that is asked to close can live on for a moment, so only its absence counts.
      unfenced.client().queryAll("SELECT 1", other.settings().serverSetting("close_session", "1"));
      other.execute("SELECT 1");
      return false;
    } catch (RuntimeException e) {
      int code =
          Throwables.getRootCause(e) instanceof ServerException refusal ? refusal.getCode() : 0;
      if (code != SESSION_NOT_FOUND && code != SESSION_IS_LOCKED) {
        throw e;
      }
      return code == SESSION_NOT_FOUND;
    }
  }
}
