package io.chaintally.app.nft;

import com.clickhouse.client.api.query.GenericRecord;
import io.chaintally.avro.NftMetadata;
import io.chaintally.avro.NftState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;

/** Queues what the index has gained since the last look, and what the operator has asked for. */
final class Intake {
  private final StoredItems stored;
  private final Outbox outbox;
  private final Agenda agenda;
  private final Refreshes refreshes;
  private long position;
  private boolean sweepsAll;

  /** Resumes from the table: an item is tried only once all up to its position has been queued. */
  Intake(StoredItems stored, Outbox outbox, Agenda agenda) {
    this.stored = stored;
    this.outbox = outbox;
    this.agenda = agenda;
    refreshes = new Refreshes(stored.queries().client(), stored.queries().database());
    GenericRecord newest =
        stored
            .queries()
            .rows("SELECT max(position), argMax(epoch, position) FROM _nft_metadata", Map.of())
            .get(0);
    position = newest.getLong(1);
    // A rewind drops the row of an item that was minted again, though its first mint may stay.
    sweepsAll = position == 0 || newest.getLong(2) != stored.epoch();
    stored.forEachWaiting(agenda::add);
  }

  long position() {
    return position;
  }

  void catchUpTo(long newest) throws ExecutionException, InterruptedException {
    if (newest == position && !sweepsAll) {
      return;
    }
    Span span = Span.between(stored.queries(), position, newest);
    new Arrivals(stored, this::queue).queueIn(sweepsAll ? Span.all(newest) : span);
    outbox.awaitStored();
    if (position > 0) {
      new Announcements(stored, this::queue).queueIn(span);
      outbox.awaitStored();
    }
    position = newest;
    sweepsAll = false;
  }

  void takeRequests() throws ExecutionException, InterruptedException {
    List<Refreshes.Request> requests = refreshes.open();
    for (Refreshes.Request request : requests) {
      stored.forEachIn(
          request.contract(), request.first(), request.last(), Long.MAX_VALUE, this::queue);
      agenda.moveTo(request.contract(), Instant.now());
    }
    outbox.awaitStored();
    refreshes.close(requests);
  }

  private void queue(NftMetadata item) {
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    item.setRevision(item.getRevision() + 1);
    item.setState(NftState.pending);
    item.setAttempts(0);
    item.setNextAttemptAt(now.toString());
    outbox.send(item);
    agenda.add(item.getContract(), now);
  }
}
