package dev.skep.engine.loader.legacy;

import dev.skep.engine.value.Values;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.JavaDateObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.JavaTimestampObjectInspector;
import org.jspecify.annotations.Nullable;

/** Java inspectors of dates and timestamps that also take {@code java.sql}'s, as Hive 2's did. */
public final class LegacyInspectors {
  private static final JavaDateObjectInspector DATE = new DateInspector();
  private static final JavaTimestampObjectInspector TIMESTAMP = new TimestampInspector();

  private static final ObjectInspector SQL_DATE =
      new DateInspector() {
        @Override
        public @Nullable Object set(@Nullable Object old, @Nullable Date value) {
          return LegacyValues.toSql(value);
        }
      };
  private static final ObjectInspector SQL_TIMESTAMP =
      new TimestampInspector() {
        @Override
        public @Nullable Object set(@Nullable Object old, @Nullable Timestamp value) {
          return LegacyValues.toSql(value);
        }
      };

  private LegacyInspectors() {}

  /** The inspector through which Hive's converters make a {@code java.sql} date or timestamp. */
  static ObjectInspector making(Class<?> sqlType) {
    return sqlType == java.sql.Date.class ? SQL_DATE : SQL_TIMESTAMP;
  }

  /**
   * An inspector of the same type, through which to read what user code returns. It is the given
   * one, unless that holds Java dates or timestamps. A struct's inspector stays a struct's.
   */
  public static ObjectInspector tolerant(ObjectInspector inspector) {
    return Values.replaceLeaves(
        inspector,
        leaf -> {
          Class<?> kind = leaf == null ? Void.class : leaf.getClass();
          return kind == JavaDateObjectInspector.class
              ? DATE
              : kind == JavaTimestampObjectInspector.class ? TIMESTAMP : leaf;
        });
  }

  private static class DateInspector extends JavaDateObjectInspector {
    @Override
    public @Nullable Date getPrimitiveJavaObject(@Nullable Object value) {
      return (Date) LegacyValues.toHive(value);
    }

    @Override
    public @Nullable DateWritableV2 getPrimitiveWritableObject(@Nullable Object value) {
      return super.getPrimitiveWritableObject(getPrimitiveJavaObject(value));
    }

    @Override
    public @Nullable Date get(@Nullable Object value) {
      return getPrimitiveJavaObject(value);
    }

    @Override
    public @Nullable Object copyObject(@Nullable Object value) {
      return LegacyValues.toHive(value) instanceof Date date
          ? Date.ofEpochDay(date.toEpochDay())
          : null;
    }
  }

  private static class TimestampInspector extends JavaTimestampObjectInspector {
    @Override
    public @Nullable Timestamp getPrimitiveJavaObject(@Nullable Object value) {
      return (Timestamp) LegacyValues.toHive(value);
    }

    @Override
    public @Nullable TimestampWritableV2 getPrimitiveWritableObject(@Nullable Object value) {
      return super.getPrimitiveWritableObject(getPrimitiveJavaObject(value));
    }

    @Override
    public @Nullable Timestamp get(@Nullable Object value) {
      return getPrimitiveJavaObject(value);
    }

    @Override
    public @Nullable Object copyObject(@Nullable Object value) {
      return super.copyObject(getPrimitiveJavaObject(value));
    }
  }
}
