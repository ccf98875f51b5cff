package io.chaintally.api.server;

import io.chaintally.api.Feature;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.chaintally.api.pages.Api;
import java.util.List;

/** Answers the pages' questions with the routes that are served. */
final class LocalApi implements Api {
  private final List<Route> routes;
  private final Dispatcher dispatcher;

  LocalApi(List<Route> routes, Dispatcher dispatcher) {
    this.routes = List.copyOf(routes);
    this.dispatcher = dispatcher;
  }

  @Override
  public boolean serves(Feature feature) {
    return routes.stream().anyMatch(route -> route.feature() == feature);
  }

  @Override
  public byte[] answer(Reading reading, Request request) {
    String path = Route.PREFIX + request.route();
    for (Route route : routes) {
      if (route.path().equals(path) && route.action() instanceof Route.Query query) {
        return dispatcher.answer(query, reading, request);
      }
    }
    throw Problem.notFound("This server has that part of its API switched off.");
  }
}
