package dev.skep.tests.console;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.skep.tests.Await;
import dev.skep.tests.Project;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium. Each action waits until the page offers it. */
final class Browser implements AutoCloseable {
  private final ChromeDriverService service;
  private final RemoteWebDriver driver;

  Browser(Path downloads) throws IOException {
    this(downloads, Map.of());
  }

  Browser(Path downloads, Map<String, String> environment) throws IOException {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--auth-server-allowlist=127.0.0.1",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1280,960")
            .setExperimentalOption(
                "prefs", Map.of("download.default_directory", downloads.toString()));
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    service =
        new ChromeDriverService.Builder()
            .withEnvironment(environment)
            .usingDriverExecutable(onPath("chromedriver"))
            .build();
    service.start();
    try {
      driver = new RemoteWebDriver(service.getUrl(), options, false);
    } catch (RuntimeException e) {
      service.stop();
      throw e;
    }
  }

  /** As a visitor who has not signed in. */
  void open(URI page) {
    driver.get(page.resolve("/console/skep.svg").toString());
    driver.executeScript("sessionStorage.clear()");
    driver.get(page.toString());
  }

  /**
   * Clicks the last link, button or label that has this text, which is a dialog's if one is open.
   */
  void click(String text) {
    By by =
        By.xpath(
            "//*[self::a or self::button or self::option or self::span][text()='%1$s' or @aria-label='%1$s']"
                .formatted(text));
    act(by, WebElement::click);
  }

  void type(String selector, CharSequence... keys) {
    act(
        By.cssSelector(selector),
        element -> {
          element.clear();
          element.sendKeys(keys);
        });
  }

  /** Replaces the text of the page's code editor. */
  void edit(CharSequence... keys) {
    act(By.cssSelector(".CodeMirror"), WebElement::click);
    press(Keys.chord(Keys.CONTROL, "a"));
    press(keys);
  }

  void signIn(String user, String password) throws Exception {
    open(Watched.uri("/"));
    type("input[name=user]", user);
    type("input[name=password]", password, Keys.ENTER);
    awaitText("tbody", "default.dawdle");
  }

  void runSql(String sql) {
    click("SQL");
    awaitText("button:not([aria-disabled])", "Run");
    edit(sql, Keys.chord(Keys.CONTROL, Keys.ENTER));
  }

  /** With a pause, in which quick work is over. */
  void doubleClick(String selector) {
    act(
        By.cssSelector(selector),
        element -> new Actions(driver).click(element).pause(200).click().perform());
  }

  Object script(String code) {
    return driver.executeScript(code);
  }

  /** Types wherever the focus is. */
  void press(CharSequence... keys) {
    driver.switchTo().activeElement().sendKeys(keys);
  }

  void choose(Path file) {
    act(By.cssSelector("input[type=file]"), input -> input.sendKeys(file.toString()));
  }

  void awaitText(String selector, String text) {
    await(
        selector + " shows " + text,
        () -> texts(selector).stream().anyMatch(shown -> shown.contains(text)));
  }

  List<String> texts(String selector) {
    List<?> texts =
        (List<?>)
            driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText)",
                selector);
    return texts.stream().map(String::valueOf).toList();
  }

  /** What the page has logged since the last call: errors of scripts, requests and the policy. */
  List<String> complaints() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        // The image that open() passes through names no icon.
        .filter(message -> !message.contains("/favicon.ico"))
        .toList();
  }

  /** Into {@code target/screenshots}. */
  void screenshot(String name) throws IOException {
    Path folder = Files.createDirectories(Project.TARGET.resolve("screenshots"));
    Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
  }

  @Override
  public void close() {
    try (service) {
      driver.quit();
    }
  }

  private void act(By by, Consumer<WebElement> action) {
    await(
        "the page has " + by,
        () -> {
          try {
            List<WebElement> found = driver.findElements(by);
            if (found.isEmpty() || !found.getLast().isEnabled()) {
              return false;
            }
            action.accept(found.getLast());
            return true;
          } catch (StaleElementReferenceException _) {
            return false;
          }
        });
  }

  private void await(String what, Callable<Boolean> condition) {
    try {
      Await.until(what, condition);
    } catch (AssertionError e) {
      throw new AssertionError(
          e.getMessage() + "\nThe page: " + texts("body") + "\n" + complaints(), e);
    }
  }

  private static File onPath(String... names) {
    Optional<Path> found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(found.isPresent(), names[0] + " is not on the PATH");
    return found.orElseThrow().toFile();
  }
}
