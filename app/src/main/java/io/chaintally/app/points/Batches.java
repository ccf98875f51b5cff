package io.chaintally.app.points;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import io.chaintally.app.Catalog;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.StoredNetwork;
import io.chaintally.app.Trouble;
import io.chaintally.chains.ChainFormat;
import io.chaintally.points.Records;
import io.chaintally.points.batch.Batch;
import io.chaintally.points.batch.BatchRun;
import io.chaintally.points.programme.Programme;
import io.chaintally.points.programme.ProgrammeFile;
import io.chaintally.schemas.Failure;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the commands and the schedule share. */
public final class Batches {
  private Batches() {}

  /** For the networks that this ClickHouse has. */
  public static Records records(Client clickHouse, Clock clock) {
    Map<String, Records.Indexed> networks = new TreeMap<>();
    new Catalog(clickHouse)
        .all()
        .forEach(
            (name, stored) ->
                networks.put(
                    name, new Records.Indexed(stored.served(name, null).format(), stored.scope())));
    return new Records(clickHouse, networks, clock);
  }

  /** Lets a mistake in a file stop a run at its start. */
  public static void check(
      List<Path> files, Map<String, StoredNetwork> stored, List<NetworkPlan> plans) {
    Map<String, ChainFormat> formats = new TreeMap<>();
    stored.forEach((name, network) -> formats.put(name, network.served(name, null).format()));
    plans.forEach(plan -> formats.put(plan.name(), plan.served().format()));
    Set<String> names = new HashSet<>();
    for (Path file : files) {
      String name = ProgrammeFile.read(file, formats).name();
      if (!names.add(name)) {
        throw new Failure("Two programmes are named " + name, "Rename the one in " + file);
      }
    }
  }

  public static Batch publish(Programme programme, Records records, long until, boolean afresh) {
    return new BatchRun(programme, records, until, afresh, Trouble::explain).publish();
  }

  public static String describe(Batch batch) {
    Batch.Totals totals = requireNonNull(batch.totals());
    return "%s: batch %d is published, up to %s. %d accounts have %s points."
        .formatted(
            batch.programme(), batch.number(), batch.until(), totals.accounts(), totals.points());
  }
}
