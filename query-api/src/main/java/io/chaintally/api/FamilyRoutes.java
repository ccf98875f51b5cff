package io.chaintally.api;

import java.util.List;

/**
 * Routes that only one chain family has. The server finds them through {@link
 * java.util.ServiceLoader}, and so needs to know no family.
 */
public interface FamilyRoutes {
  List<Route> all(Networks networks);
}
