package io.chaintally.api;

import java.util.List;

/**
 * A parameter that a route takes. It lies in the path if the path names it, and else in the query.
 *
 * @param choices empty unless only these values are valid
 */
public record Parameter(
    String name, Type type, String description, List<String> choices, boolean isRequired) {
  /** What its text stands for. */
  public enum Type {
    TEXT,
    NUMBER,
    FLAG,
    /** Text, in a header. */
    HEADER
  }

  public static final Parameter NETWORK = text("network", "A name from /api/v1/networks.");
  public static final Parameter ADDRESS = text("address", "An address, in any valid spelling.");
  public static final Parameter TOKEN =
      text(
          "token",
          "A token's id: native, a contract, contract:id, an asset's id or a denom, with / as %2F.");
  public static final Parameter AT =
      text("at", "A height, a date or an RFC 3339 time. Default: the newest block.");
  public static final Parameter LIMIT =
      number(
          "limit",
          "Items on a page, from 1 to %d. Default: %d."
              .formatted(Parameters.MAX_LIMIT, Parameters.DEFAULT_LIMIT));
  public static final Parameter CURSOR =
      text("cursor", "A page's next or previous. It carries the list's other parameters.");

  public static Parameter text(String name, String description) {
    return new Parameter(name, Type.TEXT, description, List.of(), false);
  }

  /** A whole number that is not negative. */
  public static Parameter number(String name, String description) {
    return new Parameter(name, Type.NUMBER, description, List.of(), false);
  }

  public static Parameter flag(String name, String description) {
    return new Parameter(name, Type.FLAG, description, List.of(), false);
  }

  public static Parameter header(String name, String description) {
    return new Parameter(name, Type.HEADER, description, List.of(), false);
  }

  public static Parameter choice(String name, String description, String... choices) {
    return new Parameter(name, Type.TEXT, description, List.of(choices), false);
  }

  /** For the document. The handler still refuses a request without it. */
  public Parameter required() {
    return new Parameter(name, type, description, choices, true);
  }
}
