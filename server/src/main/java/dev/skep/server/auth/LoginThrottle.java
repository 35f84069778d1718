package dev.skep.server.auth;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.hash.HashCode;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Slows down guessing. Attempts for one name from one address take turns, and a failure holds its
 * turn for a time that grows with the recent failures of that name or address. So parallel guesses
 * gain nothing, and nobody can lock a user out from another address. A password that has failed
 * before is no new guess: it waits in a line of its own and is not counted, so that a client with a
 * stale password does not slow its user's other clients.
 */
final class LoginThrottle {
  private static final int FREE_FAILURES = 2;
  private static final Duration FIRST_PENALTY = Duration.ofMillis(250);
  private static final int MAX_DOUBLINGS = 4;
  private static final int MAX_WAIT_SECONDS = 20;

  private final LoadingCache<List<Object>, Lock> turns =
      CacheBuilder.newBuilder().weakValues().build(CacheLoader.from(() -> new ReentrantLock(true)));
  private final LoadingCache<Object, AtomicInteger> failures =
      CacheBuilder.newBuilder()
          .maximumSize(100_000)
          .expireAfterAccess(Duration.ofMinutes(15))
          .build(CacheLoader.from(() -> new AtomicInteger()));
  private final Cache<HashCode, Boolean> failedGuesses =
      CacheBuilder.newBuilder()
          .maximumSize(100_000)
          .expireAfterAccess(Duration.ofMinutes(15))
          .build();
  private final Sleeper sleeper;

  /** How a penalty is served. */
  interface Sleeper {
    void sleep(Duration duration) throws InterruptedException;
  }

  LoginThrottle(Sleeper sleeper) {
    this.sleeper = sleeper;
  }

  /**
   * Runs the check in its turn. An empty answer is a failure.
   *
   * @param guess a keyed digest of the name and password
   */
  <T> Optional<T> attempt(
      String name, HashCode guess, InetAddress peer, Supplier<Optional<T>> check) {
    boolean isRepeated = failedGuesses.getIfPresent(guess) != null;
    Lock turn = turns.getUnchecked(List.of(isRepeated ? guess : name, peer));
    try {
      if (!turn.tryLock(MAX_WAIT_SECONDS, TimeUnit.SECONDS)) {
        throw new SkepException(ErrorCode.LOGIN_FAILED, "Too many failed logins; try again later");
      }
      try {
        Optional<T> outcome = check.get();
        if (outcome.isEmpty()) {
          boolean isNew = failedGuesses.asMap().putIfAbsent(guess, true) == null;
          if (isNew) {
            penalize(Math.max(countFailure(name), countFailure(peer)));
          } else if (isRepeated) {
            penalize(countFailure(guess));
          }
        }
        return outcome;
      } finally {
        turn.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  private int countFailure(Object source) {
    return failures.getUnchecked(source).incrementAndGet();
  }

  private void penalize(int count) throws InterruptedException {
    if (count > FREE_FAILURES) {
      int doublings = Math.min(count - FREE_FAILURES - 1, MAX_DOUBLINGS);
      sleeper.sleep(FIRST_PENALTY.multipliedBy(1L << doublings));
    }
  }
}
