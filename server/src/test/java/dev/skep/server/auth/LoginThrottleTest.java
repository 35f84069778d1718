package dev.skep.server.auth;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.HashCode;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LoginThrottleTest {
  private static final InetAddress HERE = InetAddress.ofLiteral("127.0.0.1");

  private final List<Long> penalties = new ArrayList<>();
  private int guesses;
  private final LoginThrottle throttle =
      new LoginThrottle((Duration penalty) -> penalties.add(penalty.toMillis()));

  @Test
  void penaltiesGrowToACapAndSpareTheRightPassword() {
    for (int i = 0; i < 9; i++) {
      assertThat(throttle.attempt("ann", guess(), HERE, Optional::empty)).isEmpty();
      assertThat(throttle.attempt("ann", guess(), HERE, () -> Optional.of("in"))).isPresent();
    }
    assertThat(penalties).containsExactly(250L, 500L, 1000L, 2000L, 4000L, 4000L, 4000L);
  }

  @Test
  void countsFailuresByAddressAndByName() {
    for (int i = 0; i < 3; i++) {
      throttle.attempt("user" + i, guess(), HERE, Optional::empty);
      throttle.attempt("bob", guess(), InetAddress.ofLiteral("127.0.1." + i), Optional::empty);
    }
    assertThat(penalties).containsExactly(250L, 250L);
  }

  @Test
  void aStalePasswordWaitsInALineOfItsOwn() {
    HashCode stale = guess();
    throttle.attempt("ann", stale, HERE, Optional::empty);
    for (int i = 0; i < 5; i++) {
      throttle.attempt(
          "ann",
          stale,
          HERE,
          () -> {
            // Another thread gets in while this attempt has its turn.
            assertThat(
                    CompletableFuture.supplyAsync(
                            () -> throttle.attempt("ann", guess(), HERE, () -> Optional.of("in")))
                        .join())
                .isPresent();
            return Optional.empty();
          });
    }
    assertThat(penalties).containsExactly(250L, 500L, 1000L);
    throttle.attempt("ann", guess(), HERE, Optional::empty);
    assertThat(penalties).hasSize(3);
  }

  private HashCode guess() {
    return HashCode.fromInt(guesses++);
  }
}
