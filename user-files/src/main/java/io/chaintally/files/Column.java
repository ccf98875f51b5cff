package io.chaintally.files;

import com.google.common.collect.Lists;
import java.util.List;

/**
 * A column that is read from a {@link Sheet}. Letter case, spaces and punctuation in a heading do
 * not count.
 *
 * @param names its headings. If a file has several of them, the earliest in this list is read
 */
public record Column(List<String> names, boolean isRequired) {
  public static Column required(String name, String... otherNames) {
    return new Column(List.copyOf(Lists.asList(name, otherNames)), true);
  }

  public static Column optional(String name, String... otherNames) {
    return new Column(List.copyOf(Lists.asList(name, otherNames)), false);
  }

  /** What messages call it. */
  public String name() {
    return names.get(0);
  }
}
