package dev.skep.engine.format.acid;

import dev.skep.engine.format.Failures;
import dev.skep.engine.format.FileSystems;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.Table;
import dev.skep.protocol.table.Deletes;
import dev.skep.protocol.table.Split;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.ValidReaderWriteIdList;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.common.ValidWriteIdList;
import org.apache.hadoop.hive.ql.io.AcidDirectory;
import org.apache.hadoop.hive.ql.io.AcidOutputFormat;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.BucketCodec;
import org.apache.hadoop.hive.shims.HadoopShims.HdfsFileStatusWithId;
import org.apache.hive.common.util.Ref;
import org.apache.orc.Reader;

/** Finds the files that count in the folder of one of Hive's transactional tables or partitions. */
public final class AcidFolder {
  private final FileSystems files;
  private final Split folder;
  private final boolean insertOnly;
  private final String writeIds;
  private final ValidWriteIdList valid;
  private final Configuration conf = new Configuration(false);
  private final List<Deletes.File> deletes = new ArrayList<>();
  private final List<Split> splits = new ArrayList<>();

  private AcidFolder(FileSystems files, Table table, Split folder, Split.Writes writes) {
    this.files = files;
    this.folder = folder;
    this.insertOnly = AcidUtils.isInsertOnlyTable(table.properties());
    this.writeIds = writes.writeIds();
    this.valid = ValidReaderWriteIdList.fromValue(writeIds);
    // A compaction's folder counts only once its own transaction has committed.
    conf.set(ValidTxnList.VALID_TXNS_KEY, writes.transactions());
  }

  /** The files of a split that stands for such a folder, and any other split as it is. */
  public static List<Split> expand(FileSystems files, Table table, Split split) {
    try {
      return split.layout().writes() instanceof Split.Writes writes
          ? new AcidFolder(files, table, split, writes).list()
          : List.of(split);
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "Cannot list " + split.location() + ": " + Failures.reason(e),
          e);
    }
  }

  private List<Split> list() throws IOException {
    FileSystem system = files.hadoop(folder.location());
    Path root = Uris.hadoopPath(folder.location());
    if (!system.exists(root)) {
      return List.of();
    }
    Ref<Boolean> byFileId = Ref.from(false);
    AcidDirectory state = AcidUtils.getAcidState(system, root, conf, valid, byFileId, true);
    for (AcidUtils.ParsedDelta delta : state.getDeleteDeltas()) {
      deletes.addAll(contents(system, delta.getFiles(system, byFileId)));
    }
    add(contents(system, state.getOriginalFiles()), true, 0, 0, true);
    if (state.getBase() instanceof AcidUtils.ParsedBase base) {
      add(
          contents(system, base.getBaseDirPath(), base),
          base.isRawFormat(),
          base.getWriteId(),
          0,
          true);
    }
    for (AcidUtils.ParsedDelta delta : state.getCurrentDirectories()) {
      if (!delta.isDeleteDelta()) {
        boolean allValid =
            valid.isWriteIdRangeValid(delta.getMinWriteId(), delta.getMaxWriteId())
                == ValidWriteIdList.RangeResponse.ALL;
        add(
            contents(system, delta.getPath(), delta),
            delta.isRawFormat(),
            delta.getMinWriteId(),
            delta.getStatementId(),
            allValid);
      }
    }
    return splits;
  }

  /**
   * @param plain whether the files were there before the table was transactional, or were loaded.
   *     Hive then numbers a bucket's rows across its files
   */
  private void add(
      List<Deletes.File> found, boolean plain, long writeId, int statement, boolean allValid)
      throws IOException {
    var layout =
        new Split.Layout(Split.Origin.FOUND, folder.layout().columns(), folder.layout().storage());
    Map<Integer, Long> rowsBefore = new HashMap<>();
    for (Deletes.File file : found) {
      Deletes leftOut = null;
      if (plain && !deletes.isEmpty()) {
        int bucket =
            BucketCodec.V1.encode(
                new AcidOutputFormat.Options(conf)
                    .statementId(statement)
                    .bucket(AcidUtils.parseBucketId(Uris.hadoopPath(file.location()))));
        leftOut =
            new Deletes.OfHive(
                writeIds,
                deletes,
                new Deletes.RowId(writeId, bucket, rowsBefore.getOrDefault(bucket, 0L)));
        try (Reader reader = AcidEvents.open(files, file)) {
          rowsBefore.merge(bucket, reader.getNumberOfRows(), Long::sum);
        }
      } else if (!plain && !insertOnly && !(allValid && deletes.isEmpty())) {
        leftOut = new Deletes.OfHive(writeIds, deletes, null);
      }
      splits.add(new Split(file.location(), file.size(), folder.partition(), layout, leftOut));
    }
  }

  /** Hive goes by the names of a full table's files only. An insert-only table's may be any. */
  private List<Deletes.File> contents(
      FileSystem system, Path path, AcidUtils.ParsedDirectory parsed) throws IOException {
    return insertOnly
        ? files.dataFiles(path.toString()).stream()
            .map(file -> new Deletes.File(file.location(), file.size()))
            .toList()
        : contents(system, parsed.getFiles(system, Ref.from(false)));
  }

  /** A streaming writer says in a side file how much of its file is complete. */
  private static List<Deletes.File> contents(FileSystem system, List<HdfsFileStatusWithId> listed)
      throws IOException {
    List<FileStatus> all =
        listed.stream()
            .map(HdfsFileStatusWithId::getFileStatus)
            .filter(file -> Uris.isVisible(file.getPath().getName()))
            .sorted(Comparator.comparing(FileStatus::getPath))
            .toList();
    List<Deletes.File> found = new ArrayList<>();
    for (FileStatus file : all) {
      String uri = file.getPath().toString();
      long size =
          uri.endsWith(AcidUtils.DELTA_SIDE_FILE_SUFFIX)
              ? 0
              : AcidUtils.getLogicalLength(system, file);
      if (size > 0) {
        found.add(
            new Deletes.File(
                Uris.localPath(uri) instanceof java.nio.file.Path local ? local.toString() : uri,
                size));
      }
    }
    return found;
  }
}
