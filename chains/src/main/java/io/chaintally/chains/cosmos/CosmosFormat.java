package io.chaintally.chains.cosmos;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Addresses are bech32 with the chain's prefix. A token is a denom or a CW20 contract. */
public final class CosmosFormat implements ChainFormat {
  public static final String NAME = "cosmos";

  private static final int MAX_DENOM = 256;
  private static final CharMatcher LETTER =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z'));

  /** More than the SDK's default allows, since a chain can widen that. */
  private static final CharMatcher IN_DENOM =
      CharMatcher.inRange('!', '~').and(CharMatcher.noneOf(",\\")).precomputed();

  private static final Pattern IBC = Pattern.compile("(?i)ibc/(\\p{XDigit}{64})");
  private static final Pattern HASH = Pattern.compile("(?i)(?:0x)?(\\p{XDigit}{64})");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Supplier<CosmosNetwork> network;

  /** The network is asked for at each use, since a new one is served before its node is asked. */
  public CosmosFormat(Supplier<CosmosNetwork> network) {
    this.network = network;
  }

  public static boolean isDenom(String text) {
    return !text.isEmpty()
        && text.length() <= MAX_DENOM
        && LETTER.matches(text.charAt(0))
        && IN_DENOM.matchesAllOf(text);
  }

  /** Only the hash of an IBC denom has several spellings. */
  public static String denom(String text) {
    Matcher ibc = IBC.matcher(text);
    if (!isDenom(text)) {
      throw new IllegalArgumentException(
          "a token is native, a denom such as uatom, or a CW20 contract's address");
    }
    return ibc.matches() ? "ibc/" + ibc.group(1).toUpperCase(Locale.ROOT) : text;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String address(String text) {
    String prefix = network.get().prefix();
    String address = Addresses.canonical(text.strip());
    if (address == null) {
      throw new IllegalArgumentException(
          "an address is bech32 in one letter case, such as %s1..., and its checksum must match"
              .formatted(prefix.isEmpty() ? "cosmos" : prefix));
    }
    // Chains derive different keys from one seed, so the same bytes may not be the same wallet.
    if (!prefix.isEmpty() && !Addresses.prefixOf(address).equals(prefix)) {
      throw new IllegalArgumentException(
          "this chain's accounts start with %s1, and it spells the same bytes %s"
              .formatted(prefix, Addresses.withPrefix(prefix, address)));
    }
    return address;
  }

  @Override
  public String token(String text) {
    String id = text.strip();
    if (id.equalsIgnoreCase(NATIVE)) {
      String coin = network.get().coin();
      return coin.isEmpty() ? NATIVE : coin;
    }
    String contract = Addresses.canonical(id);
    return contract != null ? contract : denom(id);
  }

  @Override
  public String hash(String text) {
    Matcher hash = HASH.matcher(text.strip());
    if (!hash.matches()) {
      throw new IllegalArgumentException("a hash is 64 hex digits");
    }
    return hash.group(1).toUpperCase(Locale.ROOT);
  }

  @Override
  public Map<String, String> parameters() {
    return network.get().chainId().isEmpty() ? Map.of() : network.get().toSettings();
  }

  @Override
  public @Nullable String feeCollector() {
    String prefix = network.get().prefix();
    return prefix.isEmpty() ? null : Addresses.ofModule(prefix, "fee_collector");
  }

  @Override
  public boolean hasLogs() {
    return !network.get().cw20().isEmpty() || !network.get().logged().isEmpty();
  }

  @Override
  public boolean keepsLogsOf(String contract) {
    return network.get().keepsLogsOf(contract);
  }

  /** Named after its first action. */
  @Override
  public Event event(List<String> topics, String data) {
    List<Event.Argument> arguments = new ArrayList<>();
    try {
      for (JsonNode pair : JSON.readTree(HexFormat.of().parseHex(data.substring(2)))) {
        String value = pair.get(1).asText();
        String type = isOwnAddress(value) ? "address" : "string";
        arguments.add(new Event.Argument(pair.get(0).asText(), type, false, value));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String name =
        arguments.stream()
            .filter(argument -> argument.name().equals("action"))
            .map(argument -> argument.value().toString())
            .findFirst()
            .orElse("wasm");
    return new Event(name, "wasm", arguments);
  }

  private boolean isOwnAddress(String text) {
    return text.equals(Addresses.canonical(text))
        && Addresses.prefixOf(text).equals(network.get().prefix());
  }
}
