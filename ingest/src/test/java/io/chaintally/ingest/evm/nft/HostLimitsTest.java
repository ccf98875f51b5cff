package io.chaintally.ingest.evm.nft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import okhttp3.HttpUrl;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;

class HostLimitsTest {
  @Test
  void aHostThatRefusesRestsWithItsSubdomainsAndNoOther() {
    HostLimits limits = new HostLimits(5);
    Response refusal =
        new Response.Builder()
            .request(new Request.Builder().url("https://a.example.com/1.json").build())
            .protocol(Protocol.HTTP_1_1)
            .code(429)
            .message("")
            .header("Retry-After", "600")
            .build();

    assertThat(limits.rest(refusal)).isNotNull();

    assertThatThrownBy(() -> limits.awaitTurn(HttpUrl.get("https://b.example.com/2.json")))
        .isInstanceOf(Miss.class);
    assertThatCode(() -> limits.awaitTurn(HttpUrl.get("https://example.org/2.json")))
        .doesNotThrowAnyException();
  }
}
