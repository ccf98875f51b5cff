package io.chaintally.app.embedded;

import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.jspecify.annotations.Nullable;

/** The embedded registry's schemas. Every stored record points at an id, so ids last for good. */
final class SchemaStore {
  /**
   * @param schemas the one with id 1 first
   * @param subjects the ids of each subject's versions, oldest first
   */
  private record Stored(List<String> schemas, Map<String, List<Integer>> subjects) {}

  private final Path file;
  private final List<Schema> schemas = new ArrayList<>();
  private final Map<String, List<Integer>> subjects = new TreeMap<>();

  SchemaStore(Path file) {
    this.file = file;
    PrivateFiles.read(file, new TypeReference<Stored>() {})
        .ifPresent(
            stored -> {
              stored.schemas().forEach(text -> schemas.add(new Schema.Parser().parse(text)));
              subjects.putAll(stored.subjects());
            });
  }

  synchronized @Nullable Schema schema(int id) {
    return id < 1 || id > schemas.size() ? null : schemas.get(id - 1);
  }

  /** 0 if the schema is not stored. */
  synchronized int idOf(Schema schema) {
    return schemas.indexOf(schema) + 1;
  }

  synchronized Map<String, List<Integer>> subjects() {
    return ImmutableMap.copyOf(subjects);
  }

  /** Whether the schema can read all that the subject's versions wrote. */
  synchronized boolean isCompatible(String subject, Schema schema) {
    return subjects.getOrDefault(subject, List.of()).stream()
        .map(id -> SchemaCompatibility.checkReaderWriterCompatibility(schema, schemas.get(id - 1)))
        .allMatch(pair -> pair.getType() == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE);
  }

  synchronized int register(String subject, Schema schema) {
    if (idOf(schema) == 0) {
      schemas.add(schema);
    }
    int id = idOf(schema);
    List<Integer> versions = subjects.getOrDefault(subject, List.of());
    if (!versions.contains(id)) {
      subjects.put(subject, ImmutableList.<Integer>builder().addAll(versions).add(id).build());
      PrivateFiles.write(file, new Stored(Lists.transform(schemas, Schema::toString), subjects));
    }
    return id;
  }
}
