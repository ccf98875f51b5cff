package io.chaintally.api.server;

import com.google.common.base.Stopwatch;
import io.chaintally.api.AnswerCache;
import io.chaintally.api.Json;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.time.Duration;
import java.util.List;

/** Runs each kind of route under its limits. */
final class Dispatcher {
  private final Networks networks;
  private final AnswerCache answers;
  private final Duration versionLifetime;

  Dispatcher(Networks networks, AnswerCache answers, Duration versionGrace) {
    this.networks = networks;
    this.answers = answers;
    // The other half allows for a commit that was old when the answer began.
    versionLifetime = versionGrace.dividedBy(2);
  }

  void add(Route route, JavalinConfig config) {
    if (route.action() instanceof Route.Files files) {
      config.staticFiles.add(
          folder -> {
            folder.hostedPath = route.path();
            folder.directory = files.folder();
          });
      return;
    }
    Handler handler = handler(route.action(), route.queryNames());
    route.methods().forEach(method -> config.routes.addHttpHandler(method, route.path(), handler));
  }

  private Handler handler(Route.Action action, List<String> accepted) {
    if (action instanceof Route.Query query) {
      return context -> answer(query, accepted, context);
    }
    if (action instanceof Route.Download download) {
      return context -> {
        Reading reading = networks.read(context);
        download.write(
            reading, new Parameters(context, reading.network().format(), accepted), context);
      };
    }
    return ((Route.Raw) action).handler();
  }

  private void answer(Route.Query query, List<String> accepted, Context context) {
    Stopwatch age = Stopwatch.createStarted();
    Reading reading = networks.read(context);
    answers.send(
        context,
        reading.commit(),
        () -> {
          Parameters request = new Parameters(context, reading.network().format(), accepted);
          byte[] body = Json.bytes(query.answer(reading, request));
          if (age.elapsed().compareTo(versionLifetime) > 0) {
            throw Problem.unavailable("The answer took too long to be sure of. Try again.");
          }
          return body;
        });
  }
}
