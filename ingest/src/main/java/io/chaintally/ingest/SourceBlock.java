package io.chaintally.ingest;

import io.chaintally.avro.Frame;

/** A block as fetched, in a frame that still lacks its header. */
public record SourceBlock(long height, String hash, Frame frame) {}
