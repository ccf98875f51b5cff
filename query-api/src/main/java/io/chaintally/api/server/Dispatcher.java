package io.chaintally.api.server;

import com.google.common.base.Stopwatch;
import io.chaintally.api.AnswerCache;
import io.chaintally.api.Budget;
import io.chaintally.api.Json;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameters;
import io.chaintally.api.Prepared;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.chaintally.api.WebServer;
import io.chaintally.api.pages.Api;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;

/** Runs each kind of route under its limits. */
final class Dispatcher {
  private final Networks networks;
  private final AnswerCache answers;
  private final Throttle throttle;
  private final Limits limits;
  private final Duration versionLifetime;

  Dispatcher(
      Networks networks,
      AnswerCache answers,
      Throttle throttle,
      Limits limits,
      Duration versionGrace) {
    this.networks = networks;
    this.answers = answers;
    this.throttle = throttle;
    this.limits = limits;
    // The other half allows for a commit that was old when the answer began.
    versionLifetime = versionGrace.dividedBy(2);
  }

  void add(Route route, JavalinConfig config) {
    List<String> accepted = route.queryNames();
    if (route.action() instanceof Route.Query query) {
      WebServer.add(route, limited(context -> answer(query, accepted, context)), config);
    } else if (route.action() instanceof Route.Raw raw) {
      WebServer.add(route, limited(context -> tagged(raw.handler(), context)), config);
    } else if (route.action() instanceof Route.Upload upload) {
      WebServer.add(route, limited(upload.handler()), config);
    } else if (route.action() instanceof Route.Shown shown) {
      WebServer.add(route, context -> show(shown, context), config);
    } else if (route.action() instanceof Route.Keyed keyed) {
      WebServer.add(route, limited(context -> unlock(keyed, context)), config);
    } else if (route.action() instanceof Route.Download download) {
      WebServer.add(route, context -> export(download, accepted, context), config);
    } else if (route.action() instanceof Route.Events events) {
      WebServer.add(route, context -> stream(events.handler(), context), config);
    } else if (route.action() instanceof Route.Probe probe) {
      WebServer.add(route, probe.handler(), config);
    }
  }

  private Handler limited(Handler handler) {
    return context -> {
      try (Budget ignored = Budget.open(limits.time(), throttle.admitRequest(context))) {
        handler.handle(context);
      }
    };
  }

  private void show(Route.Shown shown, Context context) throws Exception {
    try {
      limited(request -> tagged(shown.handler(), request)).handle(context);
    } catch (RuntimeException e) {
      shown.refusal().handle(e, context);
    }
  }

  private void answer(Route.Query query, List<String> accepted, Context context) {
    Stopwatch age = Stopwatch.createStarted();
    Reading reading = networks.read(context);
    Supplier<byte[]> body =
        () ->
            run(query, reading, new Parameters(context, reading.network().format(), accepted), age);
    if (query instanceof Route.Uncached) {
      new Prepared(body.get()).send(context.contentType(Route.JSON), Prepared.REVALIDATE);
    } else {
      answers.send(context, reading.commit(), body);
    }
  }

  /** The same for a page's question. */
  byte[] answer(Route.Query query, Reading reading, Api.Request asked) {
    Supplier<byte[]> body =
        () ->
            run(
                query,
                reading,
                new Parameters(
                    asked.path(), reading.network().format(), asked.inPath(), asked.inQuery()),
                asked.age());
    return query instanceof Route.Uncached
        ? body.get()
        : answers.get(reading.commit(), asked.path(), asked.query(), body).plain();
  }

  private byte[] run(Route.Query query, Reading reading, Parameters request, Stopwatch age) {
    byte[] body = Json.bytes(query.answer(reading, request));
    if (age.elapsed().compareTo(versionLifetime) > 0) {
      throw Problem.unavailable("The answer took too long to be sure of. Try again.");
    }
    return body;
  }

  /** Gives a success an ETag, unless the handler has seen to its caching. */
  private static void tagged(Handler handler, Context context) throws Exception {
    handler.handle(context);
    if (context.status() == HttpStatus.OK
        && !context.method().equals(HandlerType.POST)
        && !context.res().containsHeader(Header.ETAG)
        && !context.res().containsHeader(Header.CACHE_CONTROL)
        && context.resultInputStream() instanceof ByteArrayInputStream body) {
      new Prepared(body.readAllBytes()).send(context, Prepared.REVALIDATE);
    }
  }

  private void unlock(Route.Keyed keyed, Context context) throws Exception {
    keyed.key().require(context);
    networks.requireStarted();
    context.header(Header.CACHE_CONTROL, "no-store");
    keyed.handler().handle(context);
  }

  private void export(Route.Download download, List<String> accepted, Context context)
      throws IOException {
    throttle.admitExport(context);
    context.header(Header.CACHE_CONTROL, "no-store");
    try (Budget ignored = Budget.open(limits.exportTime(), null)) {
      Reading reading = networks.read(context);
      download.write(
          reading, new Parameters(context, reading.network().format(), accepted), context);
    } catch (IOException | RuntimeException e) {
      if (context.res().isCommitted()) {
        // The status is gone, so only a broken connection can tell that the end is missing.
        ServletContextRequest.getServletContextRequest(context.req()).getServletChannel().abort(e);
      } else {
        context.res().resetBuffer();
      }
      throw e;
    }
  }

  private void stream(Handler handler, Context context) throws Exception {
    throttle.admitStream(context);
    try (Budget ignored = Budget.open(limits.time(), null)) {
      handler.handle(context);
    }
  }
}
