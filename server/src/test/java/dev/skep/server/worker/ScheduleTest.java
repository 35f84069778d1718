package dev.skep.server.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.server.worker.Schedule.Claim;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final Results STALLED =
      new Results() {
        @Override
        public boolean isStalled() {
          return true;
        }
      };

  private final Schedule<String> schedule = new Schedule<>(3, 2, Duration.ofMinutes(10));
  private Instant now = Instant.EPOCH;

  @Test
  void keepsASpareButLetsTheFirstStatementRunFirst() {
    assertThat(advance().start()).isEqualTo(1);
    add("a");
    assertThat(advance().start()).isZero();
    claim("ann", false);
    assertThat(schedule.advance(now, 0).start()).isZero();
    assertThat(advance().start()).isEqualTo(1);
  }

  @Test
  void aWorkerThatRanOneUsersCodeServesNoOther() {
    add("a");
    schedule.free(granted(claim("ann", true)), now);
    Claim<String> bob = claim("bob", false);
    assertThat(bob.granted).isNotDone();
    add("b");
    advance();
    assertThat(granted(bob)).isEqualTo("b");
  }

  @Test
  void evictsTheLongestIdleWorkerAtTheCap() {
    add("a", "b", "c");
    List<String> used = new ArrayList<>();
    for (String user : List.of("ann", "bob", "eve")) {
      used.add(granted(claim(user, true)));
      schedule.free(used.getLast(), now);
      advance();
    }
    schedule.queue().add(new Claim<>("joe", "joe", false, _ -> true));
    assertThat(advance()).isEqualTo(new Schedule.Plan<>(1, List.of(used.getFirst())));
  }

  @Test
  void oneUserNeverTakesTheLastWorker() {
    add("a", "b", "c");
    claim("ann", false);
    claim("ann", false);
    Claim<String> third = claim("ann", false);
    advance();
    assertThat(third.granted).isNotDone();
    assertThat(claim("bob", false).granted).isDone();
  }

  @Test
  void aFreedWorkerGoesToTheUserWhoHasTheFewest() {
    add("a", "b", "c");
    claim("ann", false);
    String freed = granted(claim("bob", false));
    claim("joe", false);
    claim("ann", false);
    Claim<String> eve = claim("eve", false);
    schedule.free(freed, now);
    advance();
    assertThat(granted(eve)).isEqualTo(freed);
  }

  @Test
  void aSessionGetsItsLastWorker() {
    add("a", "b");
    String anns = granted(claim("ann", false));
    String bobs = granted(claim("bob", false));
    schedule.free(anns, now);
    advance();
    schedule.free(bobs, now);
    assertThat(granted(claim("ann", false))).isEqualTo(anns);
  }

  @Test
  void retiresIdleWorkersButNotTheSpare() {
    add("a", "b");
    String used = granted(claim("ann", false));
    schedule.free(used, now);
    now = now.plus(Duration.ofMinutes(11));
    assertThat(advance()).isEqualTo(new Schedule.Plan<>(0, List.of(used)));
  }

  @Test
  void underRandomLoadEveryClaimIsServedWithinTheRules() {
    for (int seed = 0; seed < 50; seed++) {
      new ScheduleTest().simulate(new Random(seed));
    }
  }

  private void simulate(Random random) {
    List<Claim<String>> open = new ArrayList<>();
    Map<String, String> owners = new HashMap<>();
    int starting = 0;
    for (int step = 0; step < 3000 && (step < 200 || !open.isEmpty()); step++) {
      if (step < 200 && random.nextInt(3) == 0) {
        open.add(
            new Claim<>("user" + random.nextInt(6), "s" + step, random.nextBoolean(), _ -> true));
        schedule.queue().add(open.getLast());
      }
      if (starting > 0 && random.nextInt(4) == 0) {
        starting--;
        add("worker" + step);
      }
      List<Claim<String>> running = open.stream().filter(claim -> claim.granted.isDone()).toList();
      assertThat(running.stream().map(ScheduleTest::granted)).doesNotHaveDuplicates();
      for (Claim<String> claim : running) {
        assertThat(owners.getOrDefault(granted(claim), claim.user)).isEqualTo(claim.user);
        if (claim.bringsCode) {
          owners.put(granted(claim), claim.user);
        }
        if (random.nextBoolean()) {
          open.remove(claim);
          schedule.free(granted(claim), now);
        }
      }
      now = now.plusMillis(random.nextInt(80));
      starting += schedule.advance(now, starting).start();
      assertThat(schedule.workers().size() + starting).isLessThanOrEqualTo(3);
    }
    assertThat(open).isEmpty();
  }

  @Test
  void waitsAWhileForABusyWorkerThatItPrefers() {
    add("a");
    claim("ann", true);
    add("b");
    Claim<String> second = new Claim<>("ann", "other", true, _ -> true);
    second.prefers = "a"::equals;
    schedule.queue().add(second);
    assertThat(advance().start()).isZero();
    assertThat(second.granted).isNotDone();
    now = now.plus(Schedule.PATIENCE);
    advance();
    assertThat(granted(second)).isEqualTo("b");
  }

  @Test
  void oneStalledStatementGivesWayAndOnlyWhenNoWorkerIsLeft() {
    add("a", "b", "c");
    Claim<String> stalled = claim("ann", false);
    stalled.results = STALLED;
    claim("bob", false).results = STALLED;
    advance();
    assertThat(claim("eve", false).granted).isDone();
    assertThat(schedule.nextToGiveWay(now)).isEmpty();
    Claim<String> waiting = claim("joe", false);
    assertThat(schedule.nextToGiveWay(now)).as("eve's may end soon").isEmpty();
    now = now.plus(Schedule.PATIENCE);
    assertThat(schedule.nextToGiveWay(now)).isPresent();
    assertThat(schedule.nextToGiveWay(now)).isEmpty();
    schedule.free(granted(stalled), now);
    advance();
    assertThat(waiting.granted).isDone();
  }

  private void add(String... workers) {
    for (String worker : workers) {
      schedule.add(worker, now);
    }
  }

  private Claim<String> claim(String user, boolean bringsCode) {
    Claim<String> claim = new Claim<>(user, user, bringsCode, _ -> true);
    schedule.queue().add(claim);
    schedule.advance(now, 0);
    return claim;
  }

  private Schedule.Plan<String> advance() {
    now = now.plusSeconds(1);
    return schedule.advance(now, 0);
  }

  private static String granted(Claim<String> claim) {
    return claim.granted.resultNow();
  }
}
