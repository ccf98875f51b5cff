package io.chaintally.simnode.hathor;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A node's event queue: each event as JSON, by its id. */
public final class EventLog {
  private final List<String> events = new ArrayList<>();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  /** Adds an event as a node wrote it. It must have the next id. */
  public void add(JsonNode event) {
    String json = new String(Json.bytes(event), UTF_8);
    synchronized (this) {
      checkArgument(event.required("id").asInt() == events.size(), "An event is out of turn");
      events.add(json);
    }
    listeners.forEach(Runnable::run);
  }

  public synchronized int size() {
    return events.size();
  }

  public synchronized String get(int id) {
    return events.get(id);
  }

  void add(String type, long timestamp, @Nullable Integer group, ObjectNode data) {
    ObjectNode event = Json.object().put("id", size()).put("timestamp", (double) timestamp);
    event.put("type", type).set("data", data);
    add(event.put("group_id", group));
  }

  List<Runnable> listeners() {
    return listeners;
  }
}
