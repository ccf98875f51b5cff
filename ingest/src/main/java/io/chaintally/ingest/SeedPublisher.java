package io.chaintally.ingest;

import io.chaintally.avro.Frame;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.StoreSeed;
import io.chaintally.schemas.Topics;
import java.util.List;
import java.util.Map;

/** Opens an epoch in fresh topics: its seed frames, and the state from which ingest goes on. */
public final class SeedPublisher implements AutoCloseable {
  private final IngestJournal journal;
  private final Map<String, String> settings;
  private FrameHeader last;

  /**
   * Fences any ingest.
   *
   * @param opening names the epoch and its final top block. The first frame follows its sequence
   */
  public SeedPublisher(Topics topics, Map<String, String> settings, FrameHeader opening) {
    journal = IngestJournal.open(topics, "seed");
    this.settings = settings;
    last = opening;
  }

  public void publish(StoreSeed seed) {
    last = FrameHeader.newBuilder(last).setSequence(last.getSequence() + 1).build();
    Frame frame = new Frame();
    frame.setHeader(last);
    frame.setSeed(seed);
    journal.append(List.of(frame), settings, last, Map.of(last.getHeight(), last.getHash()));
  }

  @Override
  public void close() {
    journal.close();
  }
}
