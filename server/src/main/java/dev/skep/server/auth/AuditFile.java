package dev.skep.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.InstantSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An audit log of one JSON object per line. */
record AuditFile(Path file, InstantSource clock) implements Audit {
  private static final Logger LOG = LoggerFactory.getLogger(AuditFile.class);

  @Override
  public void record(String user, String event, String detail) {
    String line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", clock.instant().toString())
            .put("user", user)
            .put("event", event)
            .put("detail", detail)
            .toString();
    // Opened each time, so that another process may append to the file or rotate it.
    try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
      out.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      LOG.error("Could not add to the audit log: {}", line, e);
    }
  }
}
