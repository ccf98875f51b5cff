package io.chaintally.app;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.util.EnumSet;
import java.util.Locale;

/** What a process can run. */
public enum Stage {
  INGEST,
  TOPOLOGY,
  SINK,
  API;

  public static final ImmutableSet<Stage> ALL = Sets.immutableEnumSet(EnumSet.allOf(Stage.class));

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
