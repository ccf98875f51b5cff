package io.chaintally.api.points;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.clickhouse.client.api.Client;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.chaintally.api.Database;
import io.chaintally.api.Network;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Sampled;
import io.chaintally.chains.ChainFormat;
import io.chaintally.points.batch.Attempt;
import io.chaintally.points.batch.Batch;
import io.chaintally.points.batch.BatchStore;
import io.chaintally.points.batch.Rulebook;
import io.chaintally.points.programme.Addresses;
import io.chaintally.points.programme.ProgrammeFile;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The programmes that have batches in ClickHouse. */
public final class Programmes {
  private static final Duration NAMES_REFRESH = Duration.ofSeconds(2);
  private static final Duration NAMES_PATIENCE = Duration.ofMillis(500);

  /**
   * A programme as it stands.
   *
   * @param rules those of the published batch, if there is one
   * @param published the newest
   * @param pending the one after it, if it has been tried
   */
  public record ProgrammeInfo(
      String name, Rulebook rules, @Nullable Batch published, @Nullable Batch pending) {}

  public record ProgrammeList(List<ProgrammeInfo> data) {}

  public record ProgrammeAnswer(ProgrammeInfo data) {}

  public record BatchPage(List<Batch> data, @Nullable String next, @Nullable String previous) {}

  private final Networks networks;
  private final Database system;
  private final Database tables;
  private final Sampled<List<String>> sampledNames = new Sampled<>(this::names, NAMES_REFRESH);
  private volatile boolean hasTables;

  public Programmes(Networks networks, Client clickHouse) {
    this.networks = networks;
    system = new Database(clickHouse, "system");
    tables = new Database(clickHouse, BatchStore.DATABASE);
  }

  /** As of a moment ago. It does not fail, and barely waits. */
  public boolean hasAny() {
    List<String> names = sampledNames.outcome(NAMES_PATIENCE).value();
    return names != null && !names.isEmpty();
  }

  public ProgrammeList list() {
    return new ProgrammeList(names().stream().map(this::info).toList());
  }

  public ProgrammeAnswer one(Parameters request) {
    return new ProgrammeAnswer(info(nameIn(request)));
  }

  public BatchPage batches(Parameters request) {
    String name = nameIn(request);
    long newest = newest(name).batch().number();
    // Every number up to the newest has a row, so a place in the list is a difference.
    Places page = Places.of(request, newest, true);
    List<Attempt> found =
        attempts(
            name, "number BETWEEN %d AND %d".formatted(page.first(), page.last()), request.limit());
    return new BatchPage(Lists.transform(found, Attempt::batch), page.next(), page.previous());
  }

  /** The published batch that a request is about. Its later pages then ask for the same. */
  public Edition edition(Parameters request) {
    String name = nameIn(request);
    long number = request.number("batch", 1, Integer.MAX_VALUE, 0);
    List<Attempt> found =
        attempts(name, Attempt.PUBLISHED + (number == 0 ? "" : " AND number <= " + number), 2);
    if (found.isEmpty() || (number > 0 && found.get(0).batch().number() != number)) {
      newest(name);
      throw number == 0
          ? Problem.unanswerable("No batch of this programme is published yet.")
          : Problem.notFound("Batch %d is not published.".formatted(number));
    }
    Edition edition = new Edition(tables, found.get(0), Iterables.get(found, 1, null));
    if (number > 0 && !edition.isKept(edition.attempt())) {
      throw Problem.unanswerable(
          "Batch %d is no longer kept. Ask for a later one.".formatted(number));
    }
    request.keep("batch", edition.number());
    return edition;
  }

  public Account account(Parameters request) {
    Edition edition = edition(request);
    Rulebook rules = edition.attempt().rules();
    Set<String> own = new HashSet<>(Lists.transform(rules.boosts(), Rulebook.BoostRule::network));
    rules.assets().stream()
        .map(Rulebook.AssetRule::network)
        .filter(Objects::nonNull)
        .forEach(own::add);
    boolean takesOthers =
        rules.assets().stream().anyMatch(asset -> asset.network() == null)
            || !Lists.transform(networks.all(), Network::name).containsAll(own);
    List<ChainFormat> formats =
        networks.all().stream()
            .filter(network -> takesOthers || own.contains(network.name()))
            .sorted(Comparator.comparing(network -> !own.contains(network.name())))
            .map(Network::format)
            .toList();
    return new Account(
        edition,
        requireNonNull(request.parsed("address", new Addresses(formats, takesOthers)::spell)));
  }

  private ProgrammeInfo info(String name) {
    Attempt newest = newest(name);
    if (newest.batch().state() == Batch.State.PUBLISHED) {
      return new ProgrammeInfo(name, newest.rules(), newest.batch(), null);
    }
    Attempt published =
        Iterables.getFirst(
            attempts(name, Attempt.PUBLISHED + " AND number < " + newest.batch().number(), 1),
            null);
    return new ProgrammeInfo(
        name,
        requireNonNullElse(published, newest).rules(),
        published == null ? null : published.batch(),
        newest.batch());
  }

  private Attempt newest(String name) {
    List<Attempt> newest = attempts(name, "true", 1);
    if (newest.isEmpty()) {
      throw noSuchProgramme();
    }
    return newest.get(0);
  }

  private String nameIn(Parameters request) {
    String name = request.text("programme");
    if (name == null || !ProgrammeFile.isName(name) || !hasTables()) {
      throw noSuchProgramme();
    }
    return name;
  }

  private static Problem noSuchProgramme() {
    return Problem.notFound("No programme of that name has had a batch here.");
  }

  private List<Attempt> attempts(String name, String condition, int limit) {
    return tables
        .rows(Attempt.NEWEST.formatted(condition, limit), Map.of("programme", name))
        .stream()
        .map(row -> Attempt.parse(row.text("attempt")))
        .toList();
  }

  private List<String> names() {
    return hasTables()
        ? Lists.transform(
            tables.rows("SELECT DISTINCT programme FROM batches ORDER BY programme", Map.of()),
            row -> row.text("programme"))
        : List.of();
  }

  private boolean hasTables() {
    networks.requireStarted();
    String query = "SELECT 1 FROM tables WHERE database = {database:String} AND name = 'batches'";
    if (!hasTables && !system.rows(query, Map.of("database", tables.name())).isEmpty()) {
      hasTables = true;
    }
    return hasTables;
  }
}
