package io.chaintally.api.points;

import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.api.Database;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Row;
import io.chaintally.points.Days;
import io.chaintally.points.export.MerkleTree;
import io.chaintally.points.programme.ProgrammeFile;
import io.chaintally.points.programme.Span;
import io.chaintally.points.sql.PackedDecimal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The account that an address earns for, in one batch. */
public final class Account {
  /**
   * Where an account stands.
   *
   * @param account the one that it is linked to, unless it has points from before that link
   * @param linkedTo the account that the address earns for by now, if that is another
   * @param rank null without points
   * @param accounts how many have points
   * @param gain since the batch before, or null if that is no longer kept
   * @param linked the other addresses that earn for the account
   * @param referrals how many accounts' points it has a share in
   */
  public record Score(
      String address,
      String account,
      @Nullable String linkedTo,
      String points,
      @Nullable Long rank,
      long accounts,
      @Nullable String gain,
      List<String> linked,
      long referrals) {}

  /**
   * What an address has earned for the account in one asset.
   *
   * @param balance in whole tokens, at the batch's end or the asset's
   * @param tokenDays the balance, summed over the days in which it counted
   * @param points those days times their price and multiplier
   * @param boost what boosts added
   */
  public record Earned(
      String asset,
      String address,
      String balance,
      String tokenDays,
      String points,
      String boost) {}

  public record ReferralLevel(int level, String rate, long accounts, String points) {}

  public record Corrected(String time, String points, String reason) {}

  /** The parts are rounded each by itself, so they can add up to a little less than the points. */
  public record Explanation(
      String account,
      String points,
      List<Earned> positions,
      List<ReferralLevel> referrals,
      List<Corrected> corrections) {}

  /**
   * An account that was referred.
   *
   * @param points the referrer's share of what it has earned
   */
  public record Referee(String account, int level, String points) {}

  /**
   * What a contract needs to accept a claim.
   *
   * @param amount the points since the start, times ten to the programme's decimals
   */
  public record Proof(
      String account, String amount, List<String> leafEncoding, String root, List<String> proof) {}

  public record ScoreAnswer(Score data, int batch, String until) {}

  public record ExplanationAnswer(Explanation data, int batch, String until) {}

  public record ProofAnswer(Proof data, int batch, String until) {}

  public record ReferralPage(
      List<Referee> data,
      int batch,
      String until,
      @Nullable String next,
      @Nullable String previous) {}

  private static final String REFERRALS =
      "FROM referrals WHERE run = {run:UInt64} AND referrer IN " + Database.KEYS;

  private final Edition edition;
  private final String address;
  private final String account;
  private final @Nullable String linkedTo;
  private final @Nullable Row standing;

  Account(Edition edition, String address) {
    this.edition = edition;
    this.address = address;
    List<Row> link =
        edition.rows(
            "SELECT account FROM links WHERE run = {run:UInt64} AND address = {address:String}",
            Map.of("address", address));
    // What it earned before a dated link stays its own, and needs its own proof.
    Row own = standingOf(address);
    linkedTo = link.isEmpty() ? null : link.get(0).text("account");
    account = own != null || linkedTo == null ? address : linkedTo;
    standing = account.equals(address) ? own : standingOf(account);
  }

  public ScoreAnswer score() {
    Score score =
        new Score(
            address,
            account,
            linkedTo,
            Days.plain(points()),
            standing == null ? null : standing.number("rank"),
            edition.totals().accounts(),
            Edition.gain(account, points(), edition.pointsBefore(List.of(account))),
            linked(),
            ask("SELECT count() AS accounts " + REFERRALS).get(0).number("accounts"));
    return new ScoreAnswer(score, edition.number(), edition.until());
  }

  public ExplanationAnswer explanation() {
    List<Corrected> corrections =
        Lists.transform(
            ask(
                "SELECT time, points, reason FROM corrections WHERE run = {run:UInt64} AND account IN %s ORDER BY time, reason"
                    .formatted(Database.KEYS)),
            row ->
                new Corrected(
                    Span.text(row.number("time")),
                    Days.plain(new BigDecimal(row.text("points"))),
                    row.text("reason")));
    return new ExplanationAnswer(
        new Explanation(account, Days.plain(points()), positions(), levels(), corrections),
        edition.number(),
        edition.until());
  }

  public ReferralPage referrals(Parameters request) {
    long count = ask("SELECT count() AS accounts " + REFERRALS).get(0).number("accounts");
    Places page = Places.of(request, count, false);
    String sql =
        "SELECT account, level, points %s ORDER BY referrer, level, account LIMIT %d OFFSET %d"
            .formatted(REFERRALS, Math.max(0, page.last() - page.first() + 1), page.first() - 1);
    List<Referee> referees =
        Lists.transform(
            ask(sql),
            row ->
                new Referee(
                    row.text("account"),
                    (int) row.number("level"),
                    edition.days(new BigDecimal(row.text("points")))));
    return new ReferralPage(
        referees, edition.number(), edition.until(), page.next(), page.previous());
  }

  public ProofAnswer proof() {
    if (standing == null || standing.number("leaf") < 0) {
      throw Problem.notFound(
          standing == null
              ? "This address has no points in batch %d.".formatted(edition.number())
              : "This address is not of the tree's type. It needs a link to an EVM address.");
    }
    List<Long> places = MerkleTree.proofPlaces(standing.number("leaf"));
    List<Row> nodes =
        edition.rows(
            """
            SELECT concat('0x', lower(hex(hash))) AS node FROM tree
            WHERE run = {run:UInt64} AND place IN (-1%s) ORDER BY place DESC
            """
                .formatted(
                    places.stream().map(place -> ", " + place).collect(Collectors.joining())),
            Map.of());
    if (nodes.size() != places.size()) {
      throw Problem.unanswerable("Batch %d is no longer kept.".formatted(edition.number()));
    }
    Proof proof =
        new Proof(
            account,
            points().unscaledValue().toString(),
            List.of(edition.attempt().rules().leaf(), "uint256"),
            requireNonNull(edition.totals().merkleRoot()),
            Lists.transform(nodes, row -> row.text("node")));
    return new ProofAnswer(proof, edition.number(), edition.until());
  }

  private List<Earned> positions() {
    String sql =
        """
        SELECT source, address, hex(balance) AS last_balance, hex(held) AS all_held,
            hex(base) AS all_base, hex(boost) AS all_boost FROM holdings
        WHERE run = {run:UInt64} AND address IN %s AND held != ''
            AND if(account = '', address, account) = {account:String}
        ORDER BY source, address
        """;
    String addresses = String.join(" ", Iterables.concat(List.of(account), linked()));
    return Lists.transform(
        edition.rows(sql.formatted(Database.KEYS), Map.of("keys", addresses, "account", account)),
        row ->
            new Earned(
                row.text("source"),
                row.text("address"),
                Days.plain(packed(row, "last_balance")),
                Days.plain(Days.of(packed(row, "all_held"), ProgrammeFile.MAX_DECIMALS)),
                edition.days(packed(row, "all_base")),
                edition.days(packed(row, "all_boost"))));
  }

  private static BigDecimal packed(Row row, String column) {
    return PackedDecimal.unpack(HexFormat.of().parseHex(row.text(column)));
  }

  private List<ReferralLevel> levels() {
    List<String> rates = edition.attempt().rules().referralRates();
    long[] counts = new long[rates.size()];
    List<BigDecimal> sums = new ArrayList<>(Collections.nCopies(rates.size(), ZERO));
    edition.forEachRow(
        "SELECT level, points " + REFERRALS,
        Map.of("keys", account),
        row -> {
          int index = (int) row.number("level") - 1;
          counts[index]++;
          sums.set(index, sums.get(index).add(new BigDecimal(row.text("points"))));
        });
    return IntStream.range(0, rates.size())
        .filter(index -> counts[index] > 0)
        .mapToObj(
            index ->
                new ReferralLevel(
                    index + 1, rates.get(index), counts[index], edition.days(sums.get(index))))
        .toList();
  }

  private List<String> linked() {
    String sql =
        "SELECT address FROM links WHERE run = {run:UInt64} AND account IN %s ORDER BY address";
    return Lists.transform(ask(sql.formatted(Database.KEYS)), row -> row.text("address"));
  }

  private BigDecimal points() {
    return standing == null ? ZERO : new BigDecimal(standing.text("points"));
  }

  private @Nullable Row standingOf(String whose) {
    String sql =
        "SELECT rank, points, leaf FROM standings WHERE run = {run:UInt64} AND address = {address:String}";
    return Iterables.getFirst(edition.rows(sql, Map.of("address", whose)), null);
  }

  /** With the account as the only key. */
  private List<Row> ask(String sql) {
    return edition.rows(sql, Map.of("keys", account));
  }
}
