package dev.skep.engine.format.acid;

import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFile;
import dev.skep.protocol.table.Deletes;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import org.apache.hadoop.hive.common.ValidReaderWriteIdList;
import org.apache.hadoop.hive.common.ValidWriteIdList;

/**
 * Finds the positions of the rows that a transactional table's files have lost, for one statement.
 */
public final class AcidDeletes {
  /** The rows that one statement wrote to one bucket, which Hive numbers from 0. */
  private record Run(long writeId, int bucket) {}

  /** The deleted rows of each run. Rows come run by run, so the last one is remembered. */
  private static final class Cursor {
    private final Map<Run, BitSet> deleted;
    private Run run = new Run(-1, 0);
    private BitSet rows = new BitSet();

    Cursor(Map<Run, BitSet> deleted) {
      this.deleted = deleted;
    }

    BitSet of(long writeId, int bucket) {
      if (writeId != run.writeId() || bucket != run.bucket()) {
        run = new Run(writeId, bucket);
        rows = deleted.computeIfAbsent(run, _ -> new BitSet());
      }
      return rows;
    }
  }

  private final FileSystems files;

  /** A partition's delete deltas are read once, however many files it has. */
  private final Map<List<Deletes.File>, Map<Run, BitSet>> byDeltas = new ConcurrentHashMap<>();

  public AcidDeletes(FileSystems files) {
    this.files = files;
  }

  public LongPredicate positions(TableFile file, Deletes.OfHive deletes) {
    ValidWriteIdList valid = ValidReaderWriteIdList.fromValue(deletes.writeIds());
    var deleted =
        new Cursor(byDeltas.computeIfAbsent(deletes.deltas(), deltas -> read(deltas, valid)));
    var whole = new Deletes.File(file.location(), file.size());
    Deletes.RowId first =
        deletes.first() != null
            ? deletes.first()
            : file.read(() -> AcidEvents.onlyRun(files, whole, valid)).orElse(null);
    if (first != null) {
      BitSet rows = deleted.of(first.writeId(), first.bucket());
      return position -> rows.get(Math.toIntExact(first.row() + position));
    }
    var gone = new BitSet();
    int[] next = {0};
    visit(
        whole,
        (writeId, bucket, row, by) -> {
          if (deleted.of(writeId, bucket).get(Math.toIntExact(row)) || !valid.isWriteIdValid(by)) {
            gone.set(next[0]);
          }
          next[0] = Math.incrementExact(next[0]);
        });
    return position -> gone.get((int) position);
  }

  private Map<Run, BitSet> read(List<Deletes.File> deltas, ValidWriteIdList valid) {
    Map<Run, BitSet> deleted = new ConcurrentHashMap<>();
    var cursor = new Cursor(deleted);
    for (Deletes.File delta : deltas) {
      visit(
          delta,
          (writeId, bucket, row, by) -> {
            if (valid.isWriteIdValid(by)) {
              cursor.of(writeId, bucket).set(Math.toIntExact(row));
            }
          });
    }
    return deleted;
  }

  private void visit(Deletes.File file, AcidEvents.Visitor visitor) {
    new TableFile(file.location(), file.size(), List.of(), false, null)
        .read(
            () -> {
              AcidEvents.read(files, file, visitor);
              return true;
            });
  }
}
