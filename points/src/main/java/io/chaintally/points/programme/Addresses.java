package io.chaintally.points.programme;

import static com.google.common.base.Preconditions.checkArgument;

import io.chaintally.chains.ChainFormat;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Spells the addresses that may be of any of several networks.
 *
 * @param takesOthers whether one may also be of a chain that is not indexed
 */
public record Addresses(List<ChainFormat> formats, boolean takesOthers) {
  private static final Pattern OTHER = Pattern.compile("[\\w.:/+=-]{1,128}");

  /**
   * The canonical form.
   *
   * @throws IllegalArgumentException with a message that says what is expected
   */
  public String spell(String written) {
    String text = written.strip();
    List<String> readings = new ArrayList<>();
    Set<String> expected = new LinkedHashSet<>();
    for (ChainFormat format : formats) {
      try {
        readings.add(format.address(text));
      } catch (IllegalArgumentException e) {
        expected.add(e.getMessage());
      }
    }
    if (!readings.isEmpty()) {
      // One chain may take another's address for a spelling of its own.
      return readings.stream().filter(text::equalsIgnoreCase).findFirst().orElse(readings.get(0));
    }
    checkArgument(takesOthers, "%s", String.join(", or ", expected));
    checkArgument(OTHER.matcher(text).matches(), "an address is up to 128 letters and digits");
    return text.matches("0[xX]\\p{XDigit}+") ? text.toLowerCase(Locale.ROOT) : text;
  }
}
