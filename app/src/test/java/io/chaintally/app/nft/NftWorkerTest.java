package io.chaintally.app.nft;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.ingest.Ingest.Status;
import java.util.List;
import org.junit.jupiter.api.Test;

class NftWorkerTest {
  @Test
  void itWorksOnlyNearTheHeadOrAtTheLastBlockAskedFor() {
    assertThat(
            List.of(
                Status.UNKNOWN,
                new Status(-1, 5, 5, 5, false),
                new Status(100, 999, 999, 999, false)))
        .noneMatch(NftWorker::keepsUp);
    assertThat(List.of(new Status(995, 997, 999, 999, false), new Status(100, 100, 100, 999, true)))
        .allMatch(NftWorker::keepsUp);
  }
}
