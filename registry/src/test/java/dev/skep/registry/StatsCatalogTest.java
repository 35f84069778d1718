package dev.skep.registry;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skep.model.QualifiedName;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.FunctionUse;
import dev.skep.registry.FunctionCatalog.Draft;
import dev.skep.registry.FunctionCatalog.IfExists;
import dev.skep.registry.StatsCatalog.Sample;
import dev.skep.registry.StatsCatalog.Sum;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatsCatalogTest {
  private static final QualifiedName F = new QualifiedName("default", "f");
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  @TempDir Path folder;
  private Instant now = START;
  private Catalog catalog;
  private FunctionCatalog functions;
  private StatsCatalog stats;

  @BeforeEach
  void open() {
    catalog = Catalog.sqlite(folder.resolve("catalog.db"));
    functions = new FunctionCatalog(catalog, folder.resolve("store"), () -> now);
    stats = new StatsCatalog(catalog);
    create();
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  @Test
  void oldHoursAreMergedAndStayInTheTotal() {
    stats.add(
        IntStream.range(0, 40 * 24).mapToObj(hour -> sample(START.plus(hour, HOURS))).toList());
    List<Sum> total = List.of(new Sum("default.f", 1, null, 960, 9600, 4800, 1920, 960));
    assertThat(stats.sums(F, null, null)).isEqualTo(total);

    stats.compact(START.plus(35, DAYS));
    stats.compact(START.plus(40, DAYS));

    assertThat(stats.sums(null, null, null)).isEqualTo(total);
    assertThat(stats.sums(F, HOURS, null)).hasSize(30 * 24);
    assertThat(stats.sums(F, DAYS, START.plus(39, DAYS)))
        .containsExactly(new Sum("default.f", 1, START.plus(39, DAYS), 24, 240, 120, 48, 24));
  }

  @Test
  void aFunctionThatIsMadeAnewStartsFromNothing() {
    stats.add(List.of(sample(now)));
    Sample late = sample(now.plusSeconds(1));
    functions.drop(F);
    stats.add(List.of(late));
    now = now.plusSeconds(2);
    create();
    stats.add(List.of(late, sample(now)));

    assertThat(stats.sums(F, null, null)).extracting(Sum::statements).containsExactly(1L);
  }

  private void create() {
    var info = new FunctionInfo(F.toString(), FunctionInfo.Kind.SCALAR, "F", "", "", List.of());
    functions.create(F, new Draft(info, List.of(), _ -> folder, "ann"), IfExists.FAIL);
  }

  private static Sample sample(Instant at) {
    return new Sample(new FunctionUse("default.f", 1, 10, 5000, 2, 1), "ann", at);
  }
}
