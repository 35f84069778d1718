package dev.skep.model;

/** Why a statement failed, with the vendor code, SQLState and leading phrase that Hive gives. */
public enum ErrorCode {
  SYNTAX(40000, "42000", compiling("ParseException ")),
  SEMANTIC(40000, "42000", compiling("SemanticException ")),
  UNSUPPORTED(40000, "0A000", compiling("SemanticException Not supported: ")),
  TABLE_NOT_FOUND(10001, "42S02"),
  INVALID_COLUMN(10002, "42000"),
  INVALID_TABLE_OR_COLUMN(10004, "42000"),
  PARTITION_NOT_FOUND(10006, "42000"),
  AMBIGUOUS_COLUMN(10007, "42000"),
  INVALID_FUNCTION(10011, "42000"),
  WRONG_ARGUMENTS(10014, "42000"),
  ARGUMENT_COUNT(10015, "21000"),
  ARGUMENT_TYPE(10016, "42000"),
  NOT_IN_GROUP_BY(10025, "42000"),
  REPEATED_PARTITION_COLUMN(10035, "42000"),
  DUPLICATE_COLUMN(10036, "42000"),
  NO_COLUMNS(10043, "42000"),
  TARGET_MISMATCH(10044, "42000"),
  DATABASE_NOT_FOUND(10072, "42000"),
  MISPLACED_UDTF(10081, "42000"),
  UDTF_ALIASES(10083, "42000"),
  COMPLEX_PARTITION_COLUMN(10126, "42000"),
  ALTER_OF_VIEW(10131, "42000"),
  ALTER_OF_TABLE(10132, "42000"),
  TRUNCATE_EXTERNAL(10146, "42000"),
  NOT_PARTITIONED(10241, "42000"),
  DATABASE_EXISTS(10242, "42000"),
  PARTITION_VALUE(10248, "42000"),
  UPDATE_OF_PARTITION(10292, "42000"),
  BUILTIN_FUNCTION(10301, "42000"),
  UPDATE_OF_BUCKET(10302, "42000"),
  VOID_COLUMN(10305, "42000"),
  MERGE_CONDITION(10404, "42000"),
  MERGE_DELETES(10405, "42000"),
  MERGE_UPDATES(10406, "42000"),
  INVALID_TARGET_COLUMN(10408, "42000"),
  NOT_ALLOWED(40000, "42501", compiling("HiveAccessControlException Permission denied: ")),
  LOGIN_FAILED(1, "28000", ""),
  SESSION_LOST(1, "08003", ""),
  ALREADY_EXISTS(40000, "42710", processing("AlreadyExistsException: ")),
  /** A statement that is well formed but cannot be carried out: a missing file, a bad class. */
  INVALID_OPERATION(1, "42000", processing("")),
  BAD_DATA(2, "22000", processing("")),
  FUNCTION_FAILED(2, "38000", processing("")),
  CONFLICT(1, "40001", processing("")),
  LIMIT_EXCEEDED(1, "54000", processing("")),
  CANCELLED(1, "HY008", ""),
  TIMED_OUT(1, "HYT00", ""),
  /** A fault of the server, not of the user. */
  INTERNAL(2, "XX000", processing("Internal error: "));

  private final int vendorCode;
  private final String sqlState;
  private final String leadingPhrase;

  ErrorCode(int vendorCode, String sqlState) {
    this(vendorCode, sqlState, compiling("SemanticException [Error " + vendorCode + "]: "));
  }

  ErrorCode(int vendorCode, String sqlState, String leadingPhrase) {
    this.vendorCode = vendorCode;
    this.sqlState = sqlState;
    this.leadingPhrase = leadingPhrase;
  }

  public int vendorCode() {
    return vendorCode;
  }

  public String sqlState() {
    return sqlState;
  }

  public String leadingPhrase() {
    return leadingPhrase;
  }

  private static String compiling(String rest) {
    return "Error while compiling statement: FAILED: " + rest;
  }

  private static String processing(String rest) {
    return "Error while processing statement: " + rest;
  }
}
