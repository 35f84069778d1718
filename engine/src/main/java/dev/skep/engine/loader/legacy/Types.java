package dev.skep.engine.loader.legacy;

import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.regex.Pattern;

/** The date types of Hive before and since 3.1, as class files spell them. */
final class Types {
  static final String HIVE = "org/apache/hadoop/hive/";

  private static final Pattern SQL_DATES =
      Pattern.compile("java/sql/(Date|Timestamp)(?![A-Za-z$])");
  private static final Pattern HIVE_DATES =
      Pattern.compile(
          HIVE + "(common/type/(Date|Timestamp)(?![A-Za-z$])|serde2/io/\\w+WritableV2)");

  private Types() {}

  static boolean namesSqlDates(String text) {
    return text.contains("java/sql/") && SQL_DATES.matcher(text).find();
  }

  /** A class that names these was built against Hive 3.1 or later, and means what it says. */
  static boolean namesHiveDates(String text) {
    return HIVE_DATES.matcher(text).find();
  }

  /** A descriptor or signature with Hive's dates in the place of {@code java.sql}'s. */
  static String modern(String descriptor) {
    return SQL_DATES.matcher(descriptor).replaceAll(HIVE + "common/type/$1");
  }

  static ClassDesc modern(ClassDesc type) {
    return ClassDesc.ofDescriptor(modern(type.descriptorString()));
  }

  static MethodTypeDesc modern(MethodTypeDesc type) {
    return MethodTypeDesc.ofDescriptor(modern(type.descriptorString()));
  }

  static ClassDesc of(Class<?> type) {
    return ClassDesc.ofDescriptor(type.descriptorString());
  }

  static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  static String internalName(ClassDesc type) {
    String descriptor = type.descriptorString();
    return type.isClassOrInterface()
        ? descriptor.substring(1, descriptor.length() - 1)
        : descriptor;
  }
}
