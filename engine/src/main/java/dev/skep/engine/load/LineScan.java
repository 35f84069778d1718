package dev.skep.engine.load;

import com.google.common.base.Throwables;
import com.google.common.base.Utf8;
import dev.skep.engine.context.StatementContext;
import dev.skep.engine.format.FileRange;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.text.Lines;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the first line of a file that has a problem, on all cores. */
final class LineScan {
  private static final int LINES_BETWEEN_PAUSES = 1 << 14;

  /** Judges the current line. Each thread gets its own. */
  interface Check {
    @Nullable Problem problem(Lines line);
  }

  /** Line numbers count from the start of the range. */
  private record Outcome(long lines, @Nullable Problem problem) {}

  private final StatementContext context;
  private final FileSystems files;
  private final TableFormat format;
  private final TableFile file;
  private final boolean holdsBytes;
  private final AtomicLong firstBadRange = new AtomicLong(Long.MAX_VALUE);

  LineScan(StatementContext context, FileSystems files, TableFormat format, TableFile file) {
    this.context = context;
    this.files = files;
    this.format = format;
    this.file = file;
    this.holdsBytes =
        format.columns().stream().anyMatch(column -> column.type().name().contains("binary"));
  }

  Optional<Problem> run(Supplier<Check> checks) throws IOException {
    List<FileRange> ranges = Lines.split(files, format, file);
    try (var threads =
        Executors.newFixedThreadPool(
            Math.min(ranges.size(), Runtime.getRuntime().availableProcessors()))) {
      List<Future<Outcome>> outcomes =
          ranges.stream().map(range -> threads.submit(() -> scan(range, checks))).toList();
      long linesBefore = 0;
      for (Future<Outcome> future : outcomes) {
        Outcome outcome = future.get();
        Problem problem = outcome.problem();
        if (problem != null) {
          return Optional.of(problem.at(linesBefore + problem.line()));
        }
        linesBefore += outcome.lines();
      }
      return Optional.empty();
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, IOException.class);
      throw SkepException.from(cause);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SkepException(ErrorCode.CANCELLED, "Query was cancelled", e);
    }
  }

  private Outcome scan(FileRange range, Supplier<Check> checks) throws IOException {
    Check check = checks.get();
    try (Lines lines = Lines.open(files, format, range)) {
      for (long seen = 0; lines.next(); seen++) {
        if (seen % LINES_BETWEEN_PAUSES == 0) {
          context.checkCancelled();
          if (firstBadRange.get() < range.start()) {
            break;
          }
        }
        boolean decodes =
            holdsBytes
                || Utf8.isWellFormed(lines.bytes(), lines.start(), lines.end() - lines.start());
        Problem problem = decodes ? check.problem(lines) : Problem.notUtf8(format.name());
        if (problem != null) {
          firstBadRange.accumulateAndGet(range.start(), Math::min);
          long number = lines.number();
          boolean last =
              decodes
                  && number > format.headerLines() + 1
                  && range.end() >= file.size()
                  && !lines.next();
          return new Outcome(number, problem.at(number).withAdvice(last ? footerAdvice() : null));
        }
      }
      return new Outcome(lines.number(), null);
    }
  }

  private String footerAdvice() {
    return "If this last line is a footer, skip it: "
        + LoadCheck.setProperty(format.name(), "skip.footer.line.count", format.footerLines() + 1)
        + ".";
  }
}
