package dev.skep.jdbc.wire;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.Rep;

/** What JDBC tells of a result's column. */
public final class ColumnDescription {
  public final String label;

  /** Hive's name for the kind of type, such as {@code decimal} or {@code array}. */
  public final String typeName;

  /** A constant of {@link Types}. */
  public final int jdbcType;

  public final int precision;
  public final int scale;

  public ColumnDescription(String label, String typeName, int jdbcType, int precision, int scale) {
    this.label = label;
    this.typeName = typeName;
    this.jdbcType = jdbcType;
    this.precision = precision;
    this.scale = scale;
  }

  /**
   * The column in Avatica's terms, given how its values are held and the class they are read as.
   */
  public ColumnMetaData toAvatica(int ordinal, Rep held, Class<?> readAs) {
    boolean numeric = Number.class.isAssignableFrom(readAs);
    return new ColumnMetaData(
        ordinal,
        /* autoIncrement= */ false,
        /* caseSensitive= */ readAs == String.class,
        /* searchable= */ true,
        /* currency= */ false,
        ResultSetMetaData.columnNullable,
        /* signed= */ numeric,
        displaySize(numeric),
        label,
        label,
        /* schemaName= */ "",
        precision,
        scale,
        /* tableName= */ "",
        /* catalogName= */ "",
        ColumnMetaData.scalar(jdbcType, typeName, held),
        /* readOnly= */ true,
        /* writable= */ false,
        /* definitelyWritable= */ false,
        readAs.getName());
  }

  private int displaySize(boolean numeric) {
    switch (jdbcType) {
      case Types.NULL:
        return "NULL".length();
      case Types.BOOLEAN:
        return "false".length();
      case Types.FLOAT:
      case Types.DOUBLE:
        return "-1.2345678901234567E-308".length();
      case Types.DECIMAL:
        return precision + "-0.".length();
      default:
        return numeric ? precision + 1 : precision;
    }
  }

  static ColumnDescription read(DataInputStream in) throws IOException {
    return new ColumnDescription(
        Fields.readText(in), Fields.readText(in), in.readInt(), in.readInt(), in.readInt());
  }

  void write(DataOutputStream out) throws IOException {
    Fields.writeText(out, label);
    Fields.writeText(out, typeName);
    out.writeInt(jdbcType);
    out.writeInt(precision);
    out.writeInt(scale);
  }
}
