package io.chaintally.points.batch;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.points.Fingerprint;
import java.io.UncheckedIOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A batch as it is stored.
 *
 * @param run names the rows that it wrote in the other tables. A later try has a greater one
 * @param fingerprint null unless it is published
 * @param referrals how many rows of them it has
 */
public record Attempt(
    long run, Batch batch, Rulebook rules, @Nullable Fingerprint fingerprint, long referrals) {
  /** Of each number the published try, or else the last. The newest number comes first. */
  public static final String NEWEST =
      """
      SELECT attempt FROM batches FINAL WHERE programme = {programme:String} AND %s
      ORDER BY number DESC, state = 'published' DESC, run DESC LIMIT 1 BY number LIMIT %d
      """;

  public static final String PUBLISHED = "state = 'published'";

  private static final ObjectMapper JSON = new ObjectMapper();

  public static Attempt parse(String json) {
    try {
      return JSON.readValue(json, Attempt.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long until() {
    return Instant.parse(batch.until()).getEpochSecond();
  }

  String json() {
    return JSON.valueToTree(this).toString();
  }
}
