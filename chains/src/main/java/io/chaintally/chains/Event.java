package io.chaintally.chains;

import java.util.List;

/** A log, decoded as a standard event. */
public record Event(String name, String signature, List<Argument> arguments) {
  /**
   * One of its arguments.
   *
   * @param value text, or a list of texts for an array
   */
  public record Argument(String name, String type, boolean indexed, Object value) {}
}
