package io.chaintally.app.points;

import com.google.common.collect.Maps;
import io.chaintally.points.roster.Entry;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import io.chaintally.simnode.evm.Transfer;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.text.StringSubstitutor;

/**
 * A programme with every kind of rule over two simulated chains, and its points from their ledgers:
 * hour by hour in exact fractions, sharing nothing with the product. All its times are whole hours.
 */
final class Season {
  static final Instant START = day(3).plus(Duration.ofHours(1));
  static final Instant END = day(17).plus(Duration.ofHours(2));

  private static final String NOBODY = "0x" + "0".repeat(40);
  private static final String STAKING = "0x" + "5".repeat(40);
  private static final String YAML =
      """
      name: ${name}
      start: ${start}
      end: ${end}
      every: 2d
      keep: 3
      assets:
        - name: coin
          network: ${home}
          token: native
          price: ${series}
          multiplier: 1.5
          schedule:
            - {from: 2025-01-05T07:00:00Z, to: 2025-01-08, multiplier: 5}
            - {from: 2025-01-12, to: 2025-01-13T05:00:00Z, multiplier: 0}
        - {name: pool, network: ${home}, token: ${share}, underlying: ${reserve}, pool: ${pool}, price: 0.3}
        - name: vault
          network: ${home}
          token: native
          contract: ${wrapper}
          deposits: {event: "Deposit(address indexed dst, uint256 wad)", account: dst, amount: wad}
          withdrawals: {event: "Withdrawal(address indexed src, uint wad)", account: src, amount: wad}
          overdraws: true
          price: 7
          from: 2025-01-07T11:00:00Z
        - {name: staked, network: ${away}, token: native, contract: ${staking}, receipt: ${receipt}, price: 2, to: 2025-01-15}
        - {name: listed, positions: listed.csv, price: 1000}
      boosts:
        - {network: ${home}, token: ${collection}, multiplier: 1.07, perItem: true, to: 2025-01-14}
        - {network: ${away}, token: ${badge}, multiplier: 1.1}
      boostCap: 1.2
      referrals: {level1: 25%, level2: 12%}
      exclude: [${p0}, {address: "${p1}", from: 2025-01-09}]
      links:
        - {address: ${traveller}, account: ${p2}}
        - {address: SoLana1, account: ${p3}, from: 2025-01-10}
      corrections:
        - {address: ${p4}, points: -1.25, reason: <b>Wash</b> trading, from: 2025-01-16}
        - {address: ${p5}, points: -1e40, reason: Exploit}
      """;

  final String name;
  final List<String> people;
  final String traveller;
  final Map<LocalDate, BigDecimal> prices = new HashMap<>();

  private final EvmChain home;
  private final EvmChain away;
  private final Map<String, String> names = new HashMap<>();

  /** By the referred: the referrer, and the day from which it counts. */
  private final Map<String, Map.Entry<String, Integer>> referrals = new LinkedHashMap<>();

  private final Map<String, Integer> kyc;
  private final Map<Ledger, Map<String, Map<String, BigInteger>>> balances = new HashMap<>();
  private final Map<EvmChain, NavigableMap<Instant, Ledger>> blocks = new HashMap<>();

  Season(EvmChain home, String homeName, EvmChain away, String awayName) {
    this.home = home;
    this.away = away;
    name = "season-" + homeName;
    for (EvmChain chain : List.of(home, away)) {
      NavigableMap<Instant, Ledger> byTime = new TreeMap<>();
      LongStream.rangeClosed(0, chain.height())
          .mapToObj(chain::at)
          .forEach(block -> byTime.put(block.time(), block));
      blocks.put(chain, byTime);
    }
    String wrapper = first(home, TokenKind.WRAPPER);
    String reserve = first(home, TokenKind.ERC20);
    String pool = holders(home, reserve).get(0);
    people =
        holders(home, Token.NATIVE).stream()
            .filter(each -> !List.of(pool, wrapper).contains(each))
            .toList();
    traveller = holders(away, first(away, TokenKind.ERC721)).get(0);
    names.putAll(Map.of("name", name, "home", homeName, "away", awayName, "staking", STAKING));
    names.putAll(
        Map.of("start", START.toString(), "end", END.toString(), "series", homeName + "/USD"));
    names.putAll(
        Map.of(
            "share",
            first(home, TokenKind.BYTES32_SYMBOL),
            "reserve",
            reserve,
            "pool",
            pool,
            "wrapper",
            wrapper));
    names.putAll(Map.of("receipt", first(away, TokenKind.ERC20), "traveller", traveller));
    names.putAll(
        Map.of(
            "collection", first(home, TokenKind.ERC721), "badge", first(away, TokenKind.ERC721)));
    IntStream.range(0, 10).forEach(i -> names.put("p" + i, people.get(i)));
    IntStream.range(0, 20)
        .forEach(
            i ->
                prices.put(
                    LocalDate.of(2025, 1, 1 + i), BigDecimal.valueOf(300_001 + 977L * i * i, 2)));
    // The 7th never passes KYC, and the 1st is excluded later.
    kyc = Map.of(people.get(6), 8, people.get(8), 1, people.get(1), 1);
    refer(7, 6, 6);
    refer(8, 7, 11);
    refer(9, 8, 2);
    refer(2, 8, 13);
    refer(3, 1, 5);
  }

  static Instant day(int ofJanuary) {
    return LocalDate.of(2025, 1, ofJanuary).atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  Path write(Path folder) throws IOException {
    Files.writeString(
        folder.resolve("listed.csv"),
        "address,time,amount\nSoLana1,2025-01-02,0.5\nSoLana1,2025-01-11T03:00:00Z,3\n%s,2025-01-06,1\n"
            .formatted(people.get(9)));
    return Files.writeString(folder.resolve("season.yaml"), StringSubstitutor.replace(YAML, names));
  }

  List<Entry> roster() {
    List<Entry> entries = new ArrayList<>();
    kyc.forEach((address, since) -> entries.add(Entry.kyc(address, day(since))));
    referrals.forEach(
        (address, by) -> entries.add(Entry.referral(address, by.getKey(), day(by.getValue()))));
    return entries;
  }

  /** As the CSV export must have them. */
  String csv(Instant until) {
    Map<String, Fraction> points = new HashMap<>();
    for (Instant hour = START; hour.isBefore(until); hour = hour.plus(Duration.ofHours(1))) {
      earn(hour, points);
    }
    points.remove(people.get(5));
    if (!until.isBefore(day(16))) {
      points.merge(people.get(4), Fraction.of("-1.25"), Fraction::plus);
    }
    List<Map.Entry<String, BigDecimal>> ranked =
        Maps.transformValues(points, Fraction::roundedDown).entrySet().stream()
            .filter(each -> each.getValue().signum() > 0)
            .sorted(
                Map.Entry.<String, BigDecimal>comparingByValue()
                    .reversed()
                    .thenComparing(Map.Entry.comparingByKey()))
            .toList();
    return IntStream.range(0, ranked.size())
        .mapToObj(
            i ->
                "%s,%s,%d\n"
                    .formatted(
                        ranked.get(i).getKey(),
                        ranked.get(i).getValue().stripTrailingZeros().toPlainString(),
                        i + 1))
        .collect(Collectors.joining("", "address,points,rank\n", ""));
  }

  private void earn(Instant hour, Map<String, Fraction> points) {
    Map<String, Fraction> boosts = boosts(hour);
    values(hour)
        .forEach(
            (address, value) -> {
              String account = accountOf(address, hour);
              if (isExcluded(account, hour)) {
                return;
              }
              Fraction earned =
                  value.times(boosts.getOrDefault(account, Fraction.of(1))).over(Fraction.of(24));
              points.merge(account, earned, Fraction::plus);
              String referrer = account;
              for (String rate : List.of("0.25", "0.12")) {
                Map.Entry<String, Integer> by = referrals.get(referrer);
                if (by == null || hour.isBefore(day(by.getValue()))) {
                  return;
                }
                referrer = by.getKey();
                if (kyc.containsKey(referrer)
                    && !hour.isBefore(day(kyc.get(referrer)))
                    && !isExcluded(referrer, hour)) {
                  points.merge(referrer, earned.times(Fraction.of(rate)), Fraction::plus);
                }
              }
            });
  }

  /** Each address's balances times their prices and multipliers. */
  private Map<String, Fraction> values(Instant hour) {
    Map<String, Fraction> values = new HashMap<>();
    BiConsumer<Map<String, Fraction>, Fraction> add =
        (held, rate) ->
            held.forEach(
                (address, amount) -> values.merge(address, amount.times(rate), Fraction::plus));
    String multiplier =
        isIn(hour, day(5).plus(Duration.ofHours(7)), day(8))
            ? "5"
            : isIn(hour, day(12), day(13).plus(Duration.ofHours(5))) ? "0" : "1.5";
    add.accept(
        held(home, Token.NATIVE, hour),
        Fraction.of(prices.get(LocalDate.ofInstant(hour, ZoneOffset.UTC)))
            .times(Fraction.of(multiplier)));
    Map<String, Fraction> shares = held(home, names.get("share"), hour);
    if (!shares.isEmpty()) {
      Fraction reserve =
          held(home, names.get("reserve"), hour).getOrDefault(names.get("pool"), Fraction.NONE);
      add.accept(
          shares,
          reserve
              .over(shares.values().stream().reduce(Fraction.NONE, Fraction::plus))
              .times(Fraction.of("0.3")));
    }
    if (!hour.isBefore(vaultStart())) {
      add.accept(deposits(hour), Fraction.of(7));
    }
    if (hour.isBefore(day(15))) {
      add.accept(held(away, names.get("receipt"), hour), Fraction.of(2));
    }
    add.accept(
        Map.of(
            "SoLana1",
            Fraction.of(hour.isBefore(day(11).plus(Duration.ofHours(3))) ? "0.5" : "3"),
            people.get(9),
            Fraction.of(hour.isBefore(day(6)) ? 0 : 1)),
        Fraction.of(1000));
    return values;
  }

  private Map<String, Fraction> deposits(Instant hour) {
    Map<String, BigInteger> held = new HashMap<>();
    Map<Instant, Map<String, BigInteger>> moves = new TreeMap<>();
    for (long height = 0; !home.at(height).time().isAfter(hour); height++) {
      Map<String, BigInteger> net =
          moves.computeIfAbsent(home.at(height).time(), time -> new HashMap<>());
      for (Transfer move : home.at(height).transfers()) {
        if (move.token().equals(names.get("wrapper")) && move.from().equals(NOBODY)) {
          net.merge(move.to(), move.amount(), BigInteger::add);
        } else if (move.token().equals(names.get("wrapper")) && move.to().equals(NOBODY)) {
          net.merge(move.from(), move.amount().negate(), BigInteger::add);
        }
      }
    }
    moves
        .values()
        .forEach(
            net ->
                net.forEach(
                    (who, change) ->
                        held.put(
                            who,
                            held.getOrDefault(who, BigInteger.ZERO)
                                .add(change)
                                .max(BigInteger.ZERO))));
    return Maps.transformValues(held, amount -> new Fraction(amount, BigInteger.TEN.pow(18)));
  }

  private Map<String, Fraction> boosts(Instant hour) {
    Map<String, Long> percents = new HashMap<>();
    if (hour.isBefore(day(14))) {
      held(home, names.get("collection"), hour)
          .forEach(
              (address, items) ->
                  percents.merge(
                      accountOf(address, hour), 7 * items.above().longValue(), Long::sum));
    }
    held(away, names.get("badge"), hour).keySet().stream()
        .map(address -> accountOf(address, hour))
        .distinct()
        .forEach(account -> percents.merge(account, 10L, Long::sum));
    return Maps.transformValues(
        percents, percent -> Fraction.of(100 + Math.min(20, percent)).over(Fraction.of(100)));
  }

  private String accountOf(String address, Instant hour) {
    if (address.equals(traveller)) {
      return people.get(2);
    }
    return address.equals("SoLana1") && !hour.isBefore(day(10)) ? people.get(3) : address;
  }

  private boolean isExcluded(String address, Instant hour) {
    return List.of(people.get(0), names.get("pool")).contains(address)
        || (address.equals(names.get("wrapper")) && !hour.isBefore(vaultStart()))
        || (address.equals(people.get(1)) && !hour.isBefore(day(9)));
  }

  private Map<String, Fraction> held(EvmChain chain, String token, Instant hour) {
    Ledger block = blocks.get(chain).floorEntry(hour).getValue();
    Integer decimals =
        token.equals(Token.NATIVE)
            ? (Integer) 18
            : chain.head().token(token).orElseThrow().decimals();
    return Maps.transformValues(
        balances.computeIfAbsent(block, Ledger::balances).getOrDefault(token, Map.of()),
        amount -> new Fraction(amount, BigInteger.TEN.pow(decimals == null ? 0 : decimals)));
  }

  private List<String> holders(EvmChain chain, String token) {
    Map<String, Fraction> held = held(chain, token, day(12));
    return held.keySet().stream()
        .sorted(
            Comparator.comparing((String address) -> held.get(address).roundedDown())
                .reversed()
                .thenComparing(address -> address))
        .toList();
  }

  private void refer(int referred, int referrer, int since) {
    referrals.put(people.get(referred), Map.entry(people.get(referrer), since));
  }

  private static Instant vaultStart() {
    return day(7).plus(Duration.ofHours(11));
  }

  private static boolean isIn(Instant time, Instant from, Instant to) {
    return !time.isBefore(from) && time.isBefore(to);
  }

  private static String first(EvmChain chain, TokenKind kind) {
    return chain.head().tokens(kind).get(0).address();
  }
}
