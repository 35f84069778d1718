package dev.skep.server.hive2;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Session;
import java.util.Map;
import org.apache.hive.service.rpc.thrift.TGetInfoType;
import org.apache.hive.service.rpc.thrift.TGetInfoValue;

/** The answers to GetInfo. Tools choose their SQL dialect by them, so they name Hive. */
final class ServerInfo {
  /** The release of Hive whose parser and built-ins the workers run. */
  private static final String HIVE_VERSION = "4.2.0";

  private static final int MAX_NAME_LENGTH = 128;

  /** The words that HiveQL reserves beyond ODBC's. */
  private static final String KEYWORDS =
      "ARRAY,BIGINT,BINARY,BOOLEAN,CONF,CUBE,DATABASE,EXCHANGE,EXTENDED,FLOOR,FOLLOWING,FUNCTION,"
          + "GROUPING,IF,IMPORT,LATERAL,LESS,MACRO,MAP,MORE,OUT,OVER,PARTITION,PERCENT,PRECEDING,"
          + "QUALIFY,RANGE,READS,REDUCE,REGEXP,RLIKE,ROLLUP,ROW,START,TABLESAMPLE,TRANSFORM,"
          + "TRIGGER,TRUNCATE,UNBOUNDED,UNIQUEJOIN,WINDOW";

  private static final Map<TGetInfoType, String> TEXTS =
      Map.of(
          TGetInfoType.CLI_SERVER_NAME, "Hive",
          TGetInfoType.CLI_DBMS_NAME, "Apache Hive",
          TGetInfoType.CLI_DBMS_VER, HIVE_VERSION,
          TGetInfoType.CLI_ODBC_KEYWORDS, KEYWORDS,
          TGetInfoType.CLI_IDENTIFIER_QUOTE_CHAR, "`",
          TGetInfoType.CLI_SEARCH_PATTERN_ESCAPE, "\\");

  private ServerInfo() {}

  static TGetInfoValue of(TGetInfoType type, Session session) {
    if (type == TGetInfoType.CLI_MAX_COLUMN_NAME_LEN
        || type == TGetInfoType.CLI_MAX_SCHEMA_NAME_LEN
        || type == TGetInfoType.CLI_MAX_TABLE_NAME_LEN) {
      return TGetInfoValue.lenValue(MAX_NAME_LENGTH);
    }
    String text = type == TGetInfoType.CLI_USER_NAME ? session.user().name() : TEXTS.get(type);
    if (text == null) {
      throw new SkepException(ErrorCode.UNSUPPORTED, "the GetInfo type " + type);
    }
    return TGetInfoValue.stringValue(text);
  }
}
