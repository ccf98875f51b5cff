package io.chaintally.contracts;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a source that was sent.
 *
 * @param match once it is verified
 * @param reason why it is not
 */
public record Verification(
    String id,
    String address,
    State state,
    Verified.@Nullable Match match,
    @Nullable String reason) {

  /** All but the first are final. */
  public enum State {
    PENDING,
    VERIFIED,
    /** It matches, and no better than the source that was there. */
    UNCHANGED,
    FAILED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
