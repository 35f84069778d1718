package dev.skep.tests.console;

import static dev.skep.tests.Sql.row;
import static dev.skep.tests.Sql.rows;
import static dev.skep.tests.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.tests.Await;
import dev.skep.tests.Fixtures;
import dev.skep.tests.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The console in a real browser. */
class ConsoleTest {
  @TempDir static Path downloads;
  private static Browser browser;

  @BeforeAll
  static void start() throws Exception {
    browser = new Browser(downloads);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  @AfterEach
  void nothingWentWrongInThePage() {
    // A request that was under way at signing out is refused.
    assertThat(browser.complaints()).allMatch(complaint -> complaint.contains("status of 401"));
  }

  @Test
  void uploadsPreviewsRegistersAndRollsBack() throws Exception {
    browser.signIn("admin", Watched.server().adminPassword());
    try (Connection reader = Watched.reader()) {
      upload("v1");
      browser.type("input[name=value]", "it's <b>", Keys.ENTER);
      browser.awaitText(".result", "it's <b> v1");
      browser.screenshot("upload");
      browser.type("input[name=name]", "tagged", Keys.ENTER);
      browser.awaitText(".badge", "version 1");
      assertThat(row(reader, "SELECT tagged('a')")).isEqualTo("a v1");

      upload("v2");
      browser.click("The first 20 rows of default.numbers");
      browser.awaitText("select[aria-label=Type]", "column");
      browser.click("Preview");
      browser.awaitText(".result", " v2");
      assertThat(browser.texts(".result tbody tr")).hasSize(20);
      assertThat(row(reader, "SELECT tagged('a')")).isEqualTo("a v1");
      browser.type("input[name=name]", "tagged", Keys.ENTER);
      browser.click("Replace");
      browser.awaitText(".badge", "version 2");
      assertThat(row(reader, "SELECT tagged('a')")).isEqualTo("a v2");

      browser.click("Roll back to version 1");
      browser.awaitText("dialog", "Roll back to version 1?");
      browser.press(Keys.TAB);
      browser.press(Keys.ENTER);
      browser.awaitText(".badge", "same code as v1");
      assertThat(row(reader, "SELECT tagged('a')")).isEqualTo("a v1");
      assertThat(rows(reader, "SHOW FUNCTION VERSIONS tagged"))
          .hasSize(3)
          .allMatch(version -> version.contains("| admin |"));
      browser.screenshot("function");
    }
  }

  @Test
  void previewsAggregatesAndTableFunctions() throws Exception {
    browser.signIn("admin", Watched.server().adminPassword());
    browser.click("Upload");
    browser.choose(Project.EXAMPLES_JAR);

    browser.click("each_day");
    browser.type("form .row:first-child input[name=value]", "2024-02-28");
    browser.type("input[name=value]", "2024-03-01", Keys.ENTER);
    browser.awaitText(".result", "2024-02-29");

    browser.click("mean");
    browser.click("The first 20 rows of default.numbers");
    browser.awaitText("select[aria-label=Type]", "column");
    browser.click("Preview");
    browser.awaitText(".result", "9.5");
  }

  @Test
  void textStaysTextInPagesAndDownloads() throws Exception {
    browser.signIn("rita", Watched.PASSWORD);
    assertThat(browser.texts("nav a"))
        .containsExactly("Functions", "Compare", "Data", "SQL", "Activity");
    browser.screenshot("functions");
    browser.press("/");
    browser.press("injected");
    browser.awaitText("tbody", "marked(n) - <img id=injected src=x> & <b>more</b>");
    assertThat(browser.texts("tbody").toString()).doesNotContain("dawdle");

    browser.runSql("ALTER FUNCTION marked ROLLBACK");
    browser.awaitText(".problem", "needs the admin role");
    browser.runSql(
        "SET x=1; SELECT -n AS n, '=1+1' AS `@a`, '<img id=injected>,å' AS b, '' AS c, marked(NULL) AS d FROM numbers ORDER BY n DESC");
    browser.awaitText("[role=status]", "the first 1,000 rows");
    assertThat(browser.texts(".result tbody tr:first-child td"))
        .containsExactly("0", "=1+1", "<img id=injected>,å", "", "NULL");
    assertThat(browser.texts("#injected")).isEmpty();

    browser.click("Download all rows as CSV");
    Path file = downloads.resolve("result.csv");
    Await.until("the download has arrived", () -> Files.exists(file) && Files.size(file) > 0);
    List<String> lines = Files.readAllLines(file);
    assertThat(lines)
        .hasSize(3001)
        .startsWith("\uFEFFn,'@a,b,c,d")
        .endsWith("-2999,'=1+1,\"<img id=injected>,å\",\"\",");
    browser.click("Switch between light and dark");
    browser.screenshot("sql");
    browser.click("Switch between light and dark");
  }

  @Test
  void cancelsAndKills() throws Exception {
    browser.signIn("admin", Watched.server().adminPassword());
    browser.runSql("SELECT dawdle(10 + n) FROM numbers");
    browser.click("Cancel");
    browser.awaitText(".problem", "Query was cancelled");

    try (Connection reader = Watched.reader()) {
      var slow =
          new FutureTask<Void>(
              () -> {
                run(reader, "SELECT dawdle(600000 + n) FROM numbers");
                return null;
              });
      Thread.ofPlatform().daemon().start(slow);
      browser.click("Activity");
      browser.click("SELECT dawdle(600000 + n) FROM numbers");
      browser.awaitText(".log", "dawdling for 600000");
      browser.screenshot("statement");
      browser.click("Kill");
      browser.awaitText("dialog", "rita");
      browser.click("Kill");
      assertThatThrownBy(slow::get).hasMessageContaining("cancelled");
      browser.awaitText(".problem", "admin killed it, in function default.dawdle");
    }

    browser.click("Workers");
    browser.awaitText("[aria-label=Workers]", "MiB");
    browser.screenshot("workers");
    browser.click("Activity");
    browser.awaitText("main", "dawdle(600000 + n)");
    browser.screenshot("activity");
    browser.click("Sign out");
    browser.awaitText("button", "Sign in");
  }

  private static void upload(String jar) {
    browser.click("Upload");
    browser.choose(Fixtures.jar(jar));
    browser.awaitText(".drop", jar + ".jar");
    browser.awaitText(".facts", "version(STRING) -> STRING");
  }
}
