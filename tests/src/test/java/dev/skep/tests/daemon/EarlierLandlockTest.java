package dev.skep.tests.daemon;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Each version at which seccomp has to stand in for something else. */
@Tag("long")
class EarlierLandlockTest {
  /** Linux 5.13 to 5.18, as in Ubuntu 22.04. */
  @Nested
  class First extends ConfinementTest {
    @Override
    int landlockVersion() {
      return 1;
    }
  }

  /** Linux 5.19 to 6.1, as in Debian 12. */
  @Nested
  class Second extends ConfinementTest {
    @Override
    int landlockVersion() {
      return 2;
    }
  }

  /** Linux 6.7 to 6.9, as in Ubuntu 24.04. */
  @Nested
  class Fourth extends ConfinementTest {
    @Override
    int landlockVersion() {
      return 4;
    }
  }
}
