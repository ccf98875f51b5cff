package io.chaintally.api.etherscan;

import static java.util.Objects.requireNonNullElse;

import io.chaintally.api.Budget;
import io.chaintally.api.Problem;
import io.chaintally.contracts.Spool;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A request's parameters, from its query and its form. As at Etherscan, case does not count. */
final class Arguments implements AutoCloseable {
  private final SourceForm form = new SourceForm();
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  void read(Context context, boolean takesSource) throws IOException {
    context.queryParamMap().forEach(this::add);
    if (!context.method().equals(HandlerType.POST)) {
      return;
    }
    if (takesSource && context.isFormUrlencoded()) {
      form.read(context.bodyInputStream());
      form.fields().forEach(this::add);
      Budget.current().restart();
    } else {
      context.formParamMap().forEach(this::add);
    }
  }

  Spool source() {
    return form.source();
  }

  /** With its capitals. */
  @Nullable String verbatim(String name) {
    return values.get(name);
  }

  @Override
  public void close() throws IOException {
    form.close();
  }

  private void add(String name, List<String> given) {
    for (String value : given) {
      String earlier = value.isBlank() ? null : values.put(name, value.strip());
      if (earlier != null && !earlier.equals(value.strip()) && !name.equalsIgnoreCase("apikey")) {
        throw Problem.badParameter(name, "give it once");
      }
    }
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  /** The parser is given the text in lower case. */
  <T> @Nullable T optional(String name, Function<String, T> parser) {
    String text = values.get(name);
    try {
      return text == null ? null : parser.apply(text.toLowerCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw Problem.badParameter(name, e.getMessage());
    }
  }

  <T> T required(String name, Function<String, T> parser) {
    T value = optional(name, parser);
    if (value == null) {
      throw Problem.badParameter(name, "it is missing");
    }
    return value;
  }

  long numberOr(String name, long absent) {
    return requireNonNullElse(optional(name, Arguments::number), absent);
  }

  /** The first choice is the default. */
  String choice(String name, String... choices) {
    String chosen = requireNonNullElse(optional(name, text -> text), choices[0]);
    if (!List.of(choices).contains(chosen)) {
      throw Problem.badParameter(name, "expected " + String.join(" or ", choices));
    }
    return chosen;
  }

  /** Clients write any huge number for "no end", so it is cut to one that no chain reaches. */
  static long number(String text) {
    return amount(text).min(BigInteger.TEN.pow(17)).longValueExact();
  }

  /** In decimal, or in hex after 0x. */
  static BigInteger amount(String text) {
    if (!text.matches("[0-9]{1,78}|0x[0-9a-f]{1,64}")) {
      throw new IllegalArgumentException("expected a whole number");
    }
    return text.startsWith("0x") ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
  }

  /** The same, as JSON-RPC writes it. */
  static String quantity(String text) {
    return "0x" + amount(text).toString(16);
  }

  static String hex(long number) {
    return "0x" + Long.toHexString(number);
  }
}
