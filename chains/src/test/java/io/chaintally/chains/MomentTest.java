package io.chaintally.chains;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MomentTest {
  @ParameterizedTest
  @CsvSource({
    "2026-01-31, 2026-01-31T00:00:00Z",
    "2026-01-31 12:30, 2026-01-31T12:30:00Z",
    "2026-01-31t12:30:05z, 2026-01-31T12:30:05Z",
    "2026-01-31T12:30:05.25+02:00, 2026-01-31T10:30:05.250Z",
    "2026-01-31T12:30:05 02:00, 2026-01-31T10:30:05Z"
  })
  void readsTimesAsPeopleTypeThem(String text, Instant time) {
    assertThat(Moment.parse(text)).isEqualTo(new Moment.Time(time));
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/02/2026", "2026-02-30", "-1", "1.5", "", "99999999999999999999"})
  void refusesWhatItWouldHaveToGuess(String text) {
    assertThatThrownBy(() -> Moment.parse(text)).hasMessageContaining("a date such as");
  }
}
