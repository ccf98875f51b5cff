package io.chaintally.ingest;

import io.chaintally.avro.Audit;
import io.chaintally.avro.Frame;
import java.util.List;

/**
 * A block as fetched, in a frame that still lacks its header.
 *
 * @param audits readings at this block that do not fit its frame, and are published with it
 */
public record SourceBlock(long height, String hash, Frame frame, List<Audit> audits) {
  public SourceBlock(long height, String hash, Frame frame) {
    this(height, hash, frame, List.of());
  }
}
