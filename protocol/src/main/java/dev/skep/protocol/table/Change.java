package dev.skep.protocol.table;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.skep.model.Database;
import dev.skep.model.Domain;
import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import java.util.List;
import java.util.Map;

/** One step of a commit. A commit's steps take effect in order, all or none. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
public sealed interface Change {
  /** Creates a database. */
  record CreateDatabase(Database database, boolean ifNotExists) implements Change {}

  /** Replaces the description of a database. */
  record AlterDatabase(Database database) implements Change {}

  /** Drops a database; without cascade, only one that holds no table, view or function. */
  record DropDatabase(String name, boolean cascade) implements Change {}

  /** Creates a table or a view; {@code replace} is for views. */
  record CreateTable(Table table, boolean ifNotExists, boolean replace) implements Change {}

  /**
   * Moves staged files into a partition whose files the catalog lists, creating it if need be.
   *
   * @param revision of the table that the files were written for; 0 if this commit creates it
   */
  record WriteFiles(
      QualifiedName table,
      long revision,
      List<String> partition,
      List<DataFile> files,
      boolean overwrite)
      implements Change {}

  /**
   * Takes some files from a partition, and fails if another statement has taken one of them.
   *
   * @param files as their splits name them
   */
  record RemoveFiles(QualifiedName table, long revision, List<String> partition, List<String> files)
      implements Change {}

  /** Moves the files of a staged folder into the folder of a partition, creating it if need be. */
  record WriteFolder(
      QualifiedName table, long revision, List<String> partition, String staged, boolean overwrite)
      implements Change {}

  /**
   * A connector's word to its catalog that the files in a partition's folder change. No worker
   * sends it.
   *
   * @param replace whether the old files go
   * @param fromItself whether the statement has read the table
   */
  record FillPartition(
      QualifiedName table, long revision, Partition partition, boolean replace, boolean fromItself)
      implements Change {}

  /**
   * Moves the files of a staged folder into a plain folder; with overwrite, the old files go last.
   */
  record PublishFolder(String staged, String target, boolean overwrite) implements Change {}

  /**
   * Adds staged files to an Iceberg table; with overwrite, in place of their partitions' old ones.
   */
  record WriteIceberg(QualifiedName table, List<IcebergFile> files, boolean overwrite)
      implements Change {}

  /** Removes the rows of an Iceberg table that have exactly these values in partition columns. */
  record RemoveRows(QualifiedName table, Domain values) implements Change {}

  /** Goes back to one of an Iceberg table's snapshots, or gives some up. */
  record Snapshots(QualifiedName table, Step step, String argument) implements Change {
    /** The argument is a count, the milliseconds since 1970, or ids with commas between them. */
    public enum Step {
      ROLL_BACK,
      ROLL_BACK_TO_TIME,
      SET_CURRENT,
      EXPIRE,
      EXPIRE_BEFORE,
      EXPIRE_OLD,
      RETAIN_LAST
    }
  }

  /** Records a partition. Without a location, its connector places it. */
  record AddPartition(QualifiedName table, Partition partition, boolean ifNotExists)
      implements Change {}

  /**
   * Replaces the description of a table or view, and with it perhaps the name.
   *
   * @param renamedColumns new names by old ones, so that the files that INSERT wrote can follow
   * @param cascade whether its partitions take the new columns too
   */
  record AlterTable(
      QualifiedName table,
      long revision,
      Table altered,
      Map<String, String> renamedColumns,
      boolean cascade)
      implements Change {
    public AlterTable(
        QualifiedName table, long revision, Table altered, Map<String, String> renamedColumns) {
      this(table, revision, altered, renamedColumns, false);
    }

    /** Whether one of the table's columns is still there afterwards, under whatever name. */
    public boolean keeps(String column) {
      return renamedColumns.containsKey(column)
          || (!renamedColumns.containsValue(column)
              && altered.columns().stream().anyMatch(each -> each.name().equals(column)));
    }
  }

  /** Gives one partition a format or columns of its own, or takes them away. */
  record Reshape(QualifiedName table, long revision, List<String> partition, Shape shape)
      implements Change {}

  /**
   * Hands the files that the catalog lists for a partition to the same partition of another table.
   */
  record MoveFiles(
      QualifiedName table,
      long revision,
      List<String> partition,
      QualifiedName target,
      long targetRevision)
      implements Change {}

  /**
   * Gives a table a folder, and drops the partitions that it has in the warehouse. The rest of the
   * commit treats it as a table that it has created.
   */
  record LeaveWarehouse(Table table, long revision) implements Change {}

  /** Gives a table or view another owner. */
  record SetOwner(QualifiedName table, long revision, String owner) implements Change {}

  /** Drops a table or view, with the files of a managed table. */
  record DropTable(QualifiedName table, long revision) implements Change {}

  /** Drops a partition, with its files if the table is managed. */
  record DropPartition(QualifiedName table, long revision, List<String> partition)
      implements Change {}

  /** Gives a partition other values or, if it is a folder, another location. */
  record AlterPartition(
      QualifiedName table, long revision, List<String> partition, Partition altered)
      implements Change {}

  /** Removes the files of a managed table's partition, and keeps the partition. */
  record Truncate(QualifiedName table, long revision, List<String> partition) implements Change {}

  /**
   * Removes the source of a LOAD DATA, once everything else has been committed, if it is still the
   * file that was copied. The size and time are those of a link's target.
   *
   * @param modified in milliseconds since 1970
   */
  record RemoveSource(String uri, long size, long modified) implements Change {}

  /** Defines a macro in the session, by the statement that a worker has checked. */
  record CreateMacro(String name, String statement) implements Change {}
}
