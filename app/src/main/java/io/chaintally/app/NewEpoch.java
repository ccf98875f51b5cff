package io.chaintally.app;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.embedded.Services;
import io.chaintally.ingest.SeedPublisher;
import io.chaintally.schemas.TopicCreator;
import io.chaintally.schemas.TopicRemover;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Cut;
import io.chaintally.sink.Epoch;
import io.chaintally.sink.Lease;
import io.chaintally.sink.Store;
import io.chaintally.sink.StoreEditor;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rewind, restore and reset: cut the tables, start the topics afresh, and seed the stores. */
public final class NewEpoch {
  private static final Logger LOG = LoggerFactory.getLogger(NewEpoch.class);

  private final Services services;
  private final Client clickHouse;
  private final String name;
  private final Store store;
  private final Lease lease;

  /** The network's database must be migrated. */
  public NewEpoch(Services services, Client clickHouse, String name, Lease lease) {
    this.lease = lease;
    this.services = services;
    this.clickHouse = clickHouse;
    this.name = name;
    store = new Store(clickHouse, name);
  }

  /** Finishes one that was cut short, and says whether there was one. */
  @CanIgnoreReturnValue
  public boolean resume() throws ExecutionException, InterruptedException {
    Epoch epoch = store.epoch();
    if (epoch.step() == Epoch.Step.CUTTING) {
      finish(takeOver(), epoch);
    }
    return epoch.step() == Epoch.Step.CUTTING;
  }

  /** Keeps the blocks up to the cut. {@link Cut#NOTHING} resets the network. */
  public void cutTo(Cut cut) throws ExecutionException, InterruptedException {
    StoreEditor editor = takeOver();
    finish(editor, editor.begin(cut));
  }

  /** Replaces whatever the network holds. */
  public void restore(BackupFile backup)
      throws ExecutionException, IOException, InterruptedException {
    BackupFile.Saved saved = requireNonNull(backup.networks().get(name));
    StoreEditor editor = takeOver();
    Epoch epoch = editor.beginLoading(saved.cut(), saved.epoch());
    for (String table : saved.tables()) {
      try (InputStream rows = backup.rows(name, table)) {
        editor.load(epoch, table, rows);
      }
    }
    new Catalog(clickHouse).put(name, saved.network());
    finish(editor, editor.loaded(epoch));
  }

  private StoreEditor takeOver() throws ExecutionException, InterruptedException {
    TopicRemover.requireStoppedTopology(services.topics(name, 1));
    return new StoreEditor(lease);
  }

  private void finish(StoreEditor editor, Epoch epoch)
      throws ExecutionException, InterruptedException {
    TopicRemover.remove(services.topics(name, 1));
    editor.cut(epoch);
    if (epoch.cut().height() >= 0) {
      StoredNetwork network = requireNonNull(new Catalog(clickHouse).find(name));
      Topics topics = services.topics(name, network.shards());
      TopicCreator.create(topics);
      try (SeedPublisher publisher =
          new SeedPublisher(topics, network.source(), editor.opening(epoch))) {
        editor.readSeeds(epoch, publisher::publish);
      }
      editor.open(epoch, topics, network.stakeTables());
      LOG.info("{}: epoch {} begins after block {}.", name, epoch.number(), epoch.cut().height());
    }
    editor.finish(epoch);
  }
}
