package dev.skep.server.console;

import com.google.common.base.Suppliers;
import dev.skep.server.auth.Security;
import dev.skep.server.config.Settings;
import dev.skep.server.http.Replies;
import dev.skep.server.resource.Uploads;
import dev.skep.server.session.Sessions;
import dev.skep.server.timer.Timers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Serves the console under {@code /console/}: its files from the jar, and its calls. */
public final class ConsoleHandler extends Handler.Abstract {
  private static final String ROOT = "/console/";
  private static final String CALLS = ROOT + "api/";
  private static final Pattern FILE =
      Pattern.compile("(?:codemirror/(?:[a-z]+/)+)?[a-z-]+\\.(html|css|js|svg)");
  private static final String EDITOR = "codemirror";
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  /** With no trusted type to be had, the browser refuses to turn any string into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none';"
          + " form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

  private final Supplier<ConsoleCalls> calls;

  public ConsoleHandler(
      Settings settings, Sessions sessions, Security security, Uploads uploads, Timers timers) {
    calls =
        Suppliers.memoize(() -> new ConsoleCalls(settings, sessions, security, uploads, timers));
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) throws IOException {
    String path = Request.getPathInContext(request);
    if (HttpMethod.GET.is(request.getMethod()) && (path.equals("/") || path.equals("/console"))) {
      // Relative, so that it holds behind a proxy.
      response.getHeaders().put(HttpHeader.LOCATION, "console/");
      Replies.text(response, HttpStatus.FOUND_302, "The console is at " + ROOT, callback);
      return true;
    }
    if (!path.startsWith(ROOT)) {
      return false;
    }
    response.getHeaders().put("Content-Security-Policy", POLICY);
    response.getHeaders().put("X-Content-Type-Options", "nosniff");
    response.getHeaders().put("Referrer-Policy", "no-referrer");
    response.getHeaders().put("Cross-Origin-Opener-Policy", "same-origin");
    if (path.startsWith(CALLS)) {
      calls.get().answer(path.substring(CALLS.length()), request, response, callback);
    } else {
      serveFile(
          path.equals(ROOT) ? "index.html" : path.substring(ROOT.length()), response, callback);
    }
    return true;
  }

  private static void serveFile(String name, Response response, Callback callback)
      throws IOException {
    Matcher file = FILE.matcher(name);
    try (InputStream content =
        file.matches() ? ConsoleHandler.class.getResourceAsStream(locate(name)) : null) {
      if (content == null) {
        Replies.text(response, HttpStatus.NOT_FOUND_404, "The console has no such page", callback);
        return;
      }
      response
          .getHeaders()
          .put(HttpHeader.CONTENT_TYPE, TYPES.get(file.group(1)) + ";charset=utf-8");
      response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-cache");
      response.write(true, ByteBuffer.wrap(content.readAllBytes()), callback);
    }
  }

  /** The editor's files are in its WebJar, under the version. */
  private static String locate(String name) throws IOException {
    if (!name.startsWith(EDITOR + "/")) {
      return name;
    }
    Properties jar = new Properties();
    try (InputStream in =
        ConsoleHandler.class.getResourceAsStream(
            "/META-INF/maven/org.webjars.npm/codemirror/pom.properties")) {
      jar.load(in);
    }
    return "/META-INF/resources/webjars/codemirror/"
        + jar.getProperty("version")
        + name.substring(EDITOR.length());
  }
}
