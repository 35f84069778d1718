package dev.skep.server.auth;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LoginThrottleTest {
  private static final InetAddress HERE = InetAddress.ofLiteral("127.0.0.1");

  private final List<Long> penalties = new ArrayList<>();
  private final LoginThrottle throttle =
      new LoginThrottle((Duration penalty) -> penalties.add(penalty.toMillis()));

  @Test
  void penaltiesGrowToACapAndSpareTheRightPassword() {
    for (int i = 0; i < 9; i++) {
      assertThat(throttle.attempt("ann", HERE, Optional::empty)).isEmpty();
      assertThat(throttle.attempt("ann", HERE, () -> Optional.of("in"))).isPresent();
    }
    assertThat(penalties).containsExactly(250L, 500L, 1000L, 2000L, 4000L, 4000L, 4000L);
  }

  @Test
  void countsFailuresByAddressAndByName() {
    for (int i = 0; i < 3; i++) {
      throttle.attempt("user" + i, HERE, Optional::empty);
      throttle.attempt("bob", InetAddress.ofLiteral("127.0.1." + i), Optional::empty);
    }
    assertThat(penalties).containsExactly(250L, 250L);
  }
}
