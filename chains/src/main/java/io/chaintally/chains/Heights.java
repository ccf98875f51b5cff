package io.chaintally.chains;

import org.jspecify.annotations.Nullable;

/**
 * What a network's heights count.
 *
 * @param unit a noun in lower case, whose plural adds an s
 * @param meaning whole sentences, or null for blocks
 */
public record Heights(String unit, @Nullable String meaning) {
  public static final Heights BLOCKS = new Heights("block", null);
}
