package io.chaintally.topology;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notes when the stores last took in records from Kafka, and says how many they had to. */
final class RestoreWatch implements StateRestoreListener {
  private static final Logger LOG = LoggerFactory.getLogger(RestoreWatch.class);
  private static final long WORTH_A_LINE = 1_000_000;

  private final AtomicLong batches = new AtomicLong();

  long batches() {
    return batches.get();
  }

  @Override
  public void onRestoreStart(TopicPartition changelog, String store, long first, long end) {
    if (end - first >= WORTH_A_LINE) {
      LOG.info("Reading up to {} records of {} back from Kafka.", end - first, changelog);
    }
  }

  @Override
  public void onBatchRestored(TopicPartition changelog, String store, long end, long count) {
    batches.incrementAndGet();
  }

  @Override
  public void onRestoreEnd(TopicPartition changelog, String store, long count) {
    LOG.debug("Restored {} records of {}", count, changelog);
  }
}
