package io.chaintally.points.programme;

import static com.google.common.base.Preconditions.checkArgument;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.chaintally.chains.ChainFormat;
import io.chaintally.prices.Pair;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the assets and the boosts of a programme, and refuses what would count twice. */
final class AssetReader {
  private static final int MAX_DECIMALS = 77;

  private final Map<String, ChainFormat> networks;
  private final Span programme;
  private final Map<String, ChainFormat> used = new TreeMap<>();
  private final Set<String> names = new HashSet<>();
  private boolean hasOtherChains;
  private @Nullable String currency;

  AssetReader(Map<String, ChainFormat> networks, Span programme) {
    this.networks = networks;
    this.programme = programme;
  }

  /** For the networks that have been named so far. */
  Addresses addresses() {
    return new Addresses(List.copyOf(used.values()), hasOtherChains);
  }

  List<Asset> assets(List<Yaml> items) {
    List<Asset> assets = new ArrayList<>();
    for (Yaml item : items) {
      Asset asset = asset(item);
      for (Asset earlier : assets) {
        if (asset.overlaps(earlier)) {
          throw item.failure(
              "this would count the tokens of %s a second time".formatted(earlier.name()),
              "Keep one of the two, and give it a schedule if its multiplier changes");
        }
      }
      claim(asset.name(), item);
      assets.add(asset);
    }
    return assets;
  }

  Programme.Boost boost(Yaml item) {
    YamlFields fields =
        item.fields(
            "this boost",
            "name",
            "network",
            "token",
            "decimals",
            "multiplier",
            "perItem",
            "from",
            "to");
    TokenRef token = token(fields, "token", "decimals");
    String name = name(fields, "boost:" + token);
    claim(name, item);
    return new Programme.Boost(
        name,
        token,
        fields.atLeast("multiplier", ONE),
        fields.flag("perItem"),
        fields.span("from", "to", programme));
  }

  private Asset asset(Yaml item) {
    YamlFields fields =
        item.fields(
            "this asset",
            "name",
            "network",
            "token",
            "decimals",
            "price",
            "multiplier",
            "schedule",
            "from",
            "to",
            "underlying",
            "underlyingDecimals",
            "pool",
            "contract",
            "receipt",
            "deposits",
            "withdrawals",
            "deployed",
            "overdraws",
            "positions",
            "staleAfter");
    if (Stream.of("receipt", "deposits", "positions").filter(fields::has).count() > 1) {
      throw fields.failure(
          "receipt, deposits and positions would each count the same tokens", "Keep one of them");
    }
    boolean needsToken =
        !fields.has("positions") || fields.has("token") || fields.has("underlying");
    TokenRef token = needsToken ? token(fields, "token", "decimals") : null;
    String contract =
        fields.has("contract") || fields.has("receipt") || fields.has("deposits")
            ? fields.parsed("contract", format(network(fields))::address)
            : null;
    Asset.Pool pool = pool(fields, token);
    Span span = fields.span("from", "to", programme);
    String usualName =
        (token == null ? "positions" : token.toString())
            + (contract == null ? "" : " in " + contract)
            + (pool == null ? "" : " for " + pool.underlying().id());
    return new Asset(
        name(fields, usualName),
        origin(fields, token, contract),
        token,
        contract,
        pool,
        fields.parsed("price", text -> price(fields, text)),
        multipliers(fields, span),
        span);
  }

  private Asset.Origin origin(
      YamlFields fields, @Nullable TokenRef token, @Nullable String contract) {
    if (!fields.has("deposits")) {
      fields.refuse("with deposits", "withdrawals", "deployed", "overdraws");
    }
    if (fields.has("positions")) {
      return listed(fields);
    }
    fields.refuse("with positions", "staleAfter");
    if (fields.has("deposits")) {
      return new Asset.Events(
          requireNonNull(token),
          requireNonNull(contract),
          rules(fields, "deposits", token),
          rules(fields, "withdrawals", token),
          fields.has("deployed") ? fields.whole("deployed", 0, Long.MAX_VALUE) : null,
          fields.flag("overdraws"));
    }
    if (fields.has("receipt")) {
      return new Asset.Balances(token(fields, "receipt", "decimals"));
    }
    fields.refuse("with receipt, deposits or positions", "contract");
    return new Asset.Balances(requireNonNull(token));
  }

  private Asset.Listed listed(YamlFields fields) {
    hasOtherChains |= !fields.has("network");
    // Asked only once all the programme's networks are known.
    UnaryOperator<String> anywhere = text -> addresses().spell(text);
    UnaryOperator<String> speller =
        fields.has("network") ? format(network(fields))::address : anywhere;
    return new Asset.Listed(
        fields.get("positions").location("positions"),
        speller,
        fields.has("staleAfter") ? fields.seconds("staleAfter") : null);
  }

  private Asset.@Nullable Pool pool(YamlFields fields, @Nullable TokenRef share) {
    if (share == null || !fields.has("underlying")) {
      fields.refuse("with underlying", "pool", "underlyingDecimals");
      return null;
    }
    TokenRef underlying = token(fields, "underlying", "underlyingDecimals");
    if (underlying.id().equals(share.id())) {
      throw fields
          .get("underlying")
          .failure("underlying is the share itself", "Name what the pool holds");
    }
    ChainFormat format = format(share.network());
    try {
      String address =
          fields.has("pool") ? fields.parsed("pool", format::address) : format.address(share.id());
      return new Asset.Pool(share, address, underlying);
    } catch (IllegalArgumentException e) {
      throw fields.failure(
          "the share is not the pool's own contract",
          "Add pool, the address that holds the underlying token");
    }
  }

  private static List<EventRule> rules(YamlFields asset, String key, TokenRef token) {
    List<EventRule> rules = new ArrayList<>();
    for (Yaml item : asset.get(key).items()) {
      YamlFields fields = item.fields(key, "event", "account", "amount", "where");
      Map<String, String> where = new TreeMap<>();
      if (fields.has("where")) {
        fields
            .get("where")
            .pairs("where")
            .forEach((name, value) -> where.put(name, value.text(name)));
      }
      String account = fields.text("account");
      String amount = fields.text("amount");
      EventRule rule =
          fields.parsed(
              "event",
              text ->
                  text.equals(WasmEvent.NAME)
                      ? new WasmEvent(account, amount, where, token.id())
                      : new SolidityEvent(text, account, amount, where));
      if (Lists.transform(rules, EventRule::identity).contains(rule.identity())) {
        throw item.failure("this event is listed twice", "Remove one");
      }
      rules.add(rule);
    }
    if (rules.isEmpty() && key.equals("deposits")) {
      throw asset.get(key).failure("deposits names no event", "Add event, account and amount");
    }
    return rules;
  }

  private Asset.Price price(YamlFields fields, String text) {
    if (!text.matches(".*(/|[A-DF-Za-df-z]).*")) {
      return new Asset.Fixed(fields.atLeast("price", ZERO));
    }
    checkArgument(text.contains("/"), "a price is a number, or a stored series such as ETH/USD");
    Pair pair = Pair.parse(text);
    checkArgument(
        currency == null || currency.equals(pair.currency()),
        "another asset is priced in %s",
        currency);
    currency = pair.currency();
    return new Asset.Quoted(pair);
  }

  /** A row without an end lasts until the next. Between rows, the asset's own multiplier holds. */
  private static Steps multipliers(YamlFields asset, Span span) {
    BigDecimal usual = asset.has("multiplier") ? asset.atLeast("multiplier", ZERO) : ONE;
    List<YamlFields> rows =
        asset.items("schedule").stream()
            .map(item -> item.fields("this row", "from", "to", "multiplier"))
            .sorted(Comparator.comparing(row -> row.time("from", Span.ALWAYS)))
            .toList();
    Steps.Builder steps = new Steps.Builder().set(Span.ALWAYS, usual);
    long free = Span.ALWAYS;
    for (YamlFields row : rows) {
      Span dated = row.span("from", "to", span);
      if (row.time("from", Span.ALWAYS) < free) {
        throw row.failure("this row overlaps another", "End the earlier one where this one starts");
      }
      steps.set(dated.from(), row.atLeast("multiplier", ZERO));
      if (row.has("to")) {
        steps.set(dated.to(), usual);
      }
      free = row.time("to", row.time("from", Span.ALWAYS) + 1);
    }
    return steps.build().within(span);
  }

  private TokenRef token(YamlFields fields, String key, String decimalsKey) {
    String network = network(fields);
    return new TokenRef(
        network,
        fields.parsed(key, format(network)::token),
        fields.has(decimalsKey) ? (int) fields.whole(decimalsKey, 0, MAX_DECIMALS) : null);
  }

  private String network(YamlFields fields) {
    return fields.parsed(
        "network",
        text -> {
          String name = text.toLowerCase(Locale.ROOT);
          checkArgument(
              networks.containsKey(name), "the indexed networks are %s", networks.keySet());
          used.put(name, format(name));
          return name;
        });
  }

  private ChainFormat format(String network) {
    return requireNonNull(networks.get(network));
  }

  private static String name(YamlFields fields, String usual) {
    if (!fields.has("name")) {
      return usual;
    }
    return fields.parsed(
        "name",
        text -> {
          checkArgument(
              text.matches("[^\\p{C}\\\\]{1,100}"), "a name is one line of up to 100 characters");
          return text;
        });
  }

  private void claim(String name, Yaml item) {
    if (!names.add(name)) {
      throw item.failure("another asset or boost is named " + name, "Give this one its own name");
    }
  }
}
