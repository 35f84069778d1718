package dev.skep.examples;

import com.trifacta.trifactaudfs.TrifactaUDF;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record-style function: in {@code shorten(text, 5)}, the constant goes to {@link #init}. */
public final class ShortenUDF implements TrifactaUDF<String> {
  private long limit;

  @Override
  public Class<?>[] inputSchema() {
    return new Class<?>[] {String.class};
  }

  @Override
  public void init(List<@Nullable Object> constants) throws IOException {
    Object given = constants.size() == 1 ? constants.get(0) : null;
    if (!(given instanceof Long) || (Long) given < 0) {
      throw new IOException("shorten needs a length of 0 or more");
    }
    limit = (Long) given;
  }

  @Override
  public @Nullable String exec(List<@Nullable Object> inputs) {
    String text = (String) inputs.get(0);
    if (text == null || text.codePointCount(0, text.length()) <= limit) {
      return text;
    }
    return text.substring(0, text.offsetByCodePoints(0, (int) limit)) + "...";
  }

  @Override
  public void finish() {}
}
