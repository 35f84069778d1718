package dev.skep.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

/** These kinds use Java's own types, so their tests need nothing of Hive or Skep. */
class SdkExamplesTest {
  @Test
  void initialsTakesTheFirstLetterOfEachWord() {
    assertThat(Initials.of(" Ada  Byron")).isEqualTo("AB");
    assertThat(Initials.of("Ada Byron", ".")).isEqualTo("A.B.");
  }

  @Test
  void spreadMergesParts() {
    Spread whole = new Spread();
    Spread part = new Spread();
    whole.merge(part);
    assertThat(whole.result()).isNull();
    whole.add(3);
    part.add(10);
    whole.merge(part);
    assertThat(whole.result()).isEqualTo(7);
  }

  @Test
  void eachDayIncludesBothEnds() {
    LocalDate friday = LocalDate.of(2024, 3, 1);
    assertThat(Days.between(friday, friday.plusDays(3)).map(day -> day.weekend))
        .containsExactly(false, true, true, false);
    assertThat(Days.between(friday, friday.minusDays(1))).isEmpty();
  }

  @Test
  void shortenNeedsALength() throws IOException {
    ShortenUDF shorten = new ShortenUDF();
    assertThatThrownBy(() -> shorten.init(List.of())).hasMessageContaining("length");
    shorten.init(List.of(4L));
    assertThat(shorten.exec(List.of("busy bees"))).isEqualTo("busy...");
    assertThat(shorten.exec(List.of("busy"))).isEqualTo("busy");
  }
}
