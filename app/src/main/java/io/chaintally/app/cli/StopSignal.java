package io.chaintally.app.cli;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Turns Ctrl-C and SIGTERM into an orderly stop with exit status 0. A second one ends at once. */
final class StopSignal {
  private static final int INTERRUPTED = 130;

  private StopSignal() {}

  /**
   * A shutdown hook would race those of Jetty and RocksDB, and could not set the exit status. By
   * reflection, since javac's warning about this supported class cannot be suppressed.
   */
  static CompletableFuture<Void> listen() throws ReflectiveOperationException {
    CompletableFuture<Void> stop = new CompletableFuture<>();
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
    Consumer<Object> onSignal =
        ignored -> {
          if (!stop.complete(null)) {
            Runtime.getRuntime().halt(INTERRUPTED);
          }
        };
    Object handler =
        MethodHandleProxies.asInterfaceInstance(
            handlerType,
            MethodHandles.publicLookup()
                .unreflect(Consumer.class.getMethod("accept", Object.class))
                .bindTo(onSignal));
    for (String name : List.of("INT", "TERM")) {
      signal
          .getMethod("handle", signal, handlerType)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    }
    return stop;
  }
}
