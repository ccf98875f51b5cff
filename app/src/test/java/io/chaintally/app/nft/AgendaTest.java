package io.chaintally.app.nft;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.ingest.evm.nft.NftSettings;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgendaTest {
  private static final Instant NOON = Instant.parse("2026-01-01T12:00:00Z");

  private final Agenda agenda = new Agenda(NftSettings.inline(1));

  @Test
  void aCollectionThatWasServedGoesToTheBack() {
    agenda.add("large", NOON);
    agenda.add("small", NOON.plusSeconds(1));
    agenda.add("later", NOON.plusSeconds(60));
    agenda.add("large", NOON.plusSeconds(2));
    assertThat(agenda.due(NOON.plusSeconds(5), 1)).containsExactly("large");

    agenda.moveTo("large", NOON.plusSeconds(5));
    assertThat(agenda.due(NOON.plusSeconds(5), 9)).containsExactly("small", "large");
  }

  @Test
  void aFailingCollectionRestsLongerEachTimeWhateverItMints() {
    for (long minutes : List.of(1, 4, 16, 64, 64)) {
      agenda.setAside("dead", NOON);
      agenda.add("dead", NOON);
      assertThat(agenda.due(NOON.plusSeconds(minutes * 47), 9)).isEmpty();
      assertThat(agenda.due(NOON.plusSeconds(minutes * 73), 9)).containsExactly("dead");
    }
  }

  @Test
  void aNewItemDoesNotWaitForTheRetryOfAnother() {
    agenda.moveTo("healthy", NOON.plusSeconds(3600));
    agenda.add("healthy", NOON);

    assertThat(agenda.due(NOON, 9)).containsExactly("healthy");
  }
}
