package io.chaintally.app.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.HttpSchemaRegistry;
import io.javalin.Javalin;
import io.javalin.security.BasicAuthCredentials;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stage restarts after a fault that may pass, and stops for good on a Failure. */
class RegistryFaultsTest {
  private static final String LOGIN = "me:s3cret%40%2F";

  private static Javalin server;
  private static volatile BasicAuthCredentials received;

  /** The server answers with the schema id as its status. */
  @BeforeAll
  static void start() {
    server =
        Javalin.create(
                config ->
                    config.routes.get(
                        "/schemas/ids/{status}",
                        context -> {
                          received = context.basicAuthCredentials();
                          context
                              .status(Integer.parseInt(context.pathParam("status")))
                              .result("<html>");
                        }))
            .start(Ports.LOOPBACK, 0);
  }

  @AfterAll
  static void stop() {
    server.stop();
  }

  @ParameterizedTest
  @ValueSource(ints = {408, 429, 500, 503})
  void aBusyOrBrokenRegistryMayRecover(int status) {
    assertThat(fault(server.port(), status))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("is not available: HTTP " + status);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 401, 403, 404, 409})
  void aRefusalOrAnotherKindOfServerIsForTheUserToMend(int status) {
    assertThat(fault(server.port(), status)).isInstanceOf(Failure.class);
    assertThat(received).isEqualTo(new BasicAuthCredentials("me", "s3cret@/"));
  }

  @Test
  void anUnreachableRegistryMayRecover() {
    assertThat(fault(Ports.anyFree().registry(), 200)).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aBadUrlIsNotQuoted() {
    assertThatThrownBy(() -> new HttpSchemaRegistry(LOGIN + "@localhost:8081"))
        .isInstanceOf(Failure.class)
        .hasMessageNotContaining("s3cret");
  }

  private static Throwable fault(int port, int status) {
    HttpSchemaRegistry registry =
        new HttpSchemaRegistry("http://%s@127.0.0.1:%d".formatted(LOGIN, port));
    Throwable fault = catchThrowable(() -> registry.schema(status));
    assertThat(Throwables.getStackTraceAsString(fault))
        .contains("127.0.0.1:" + port)
        .doesNotContain("s3cret");
    return fault;
  }
}
