package io.chaintally.schemas;

import org.apache.avro.Schema;

/** Gives schemas the ids that records carry. */
public interface SchemaRegistry {
  /** Returns the schema's id, adding the schema to the subject if it is new there. */
  int register(String subject, Schema schema);

  Schema schema(int id);
}
