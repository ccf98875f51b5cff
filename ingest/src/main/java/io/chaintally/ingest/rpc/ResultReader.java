package io.chaintally.ingest.rpc;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** Reads one result that is not null, from its first token to its last. */
@FunctionalInterface
public interface ResultReader<T> {
  ResultReader<JsonNode> TREE = JsonParser::readValueAsTree;

  T read(JsonParser json) throws IOException;
}
