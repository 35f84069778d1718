package dev.skep.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An audit log of one JSON object per line. */
record AuditFile(Path file, InstantSource clock) implements Audit {
  private static final Logger LOG = LoggerFactory.getLogger(AuditFile.class);

  @Override
  public void record(String user, String event, String detail, Map<String, List<String>> lists) {
    ObjectNode entry =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", clock.instant().toString())
            .put("user", user)
            .put("event", event)
            .put("detail", detail);
    new TreeMap<>(lists).forEach((name, items) -> items.forEach(entry.putArray(name)::add));
    String line = entry.toString();
    // Opened each time, so that another process may append to the file or rotate it.
    try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
      out.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      LOG.error("Could not add to the audit log: {}", line, e);
    }
  }
}
