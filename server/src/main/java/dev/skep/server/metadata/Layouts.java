package dev.skep.server.metadata;

import static dev.skep.server.session.Command.layout;

import dev.skep.model.ResultColumn;
import java.util.List;

/** The columns that JDBC specifies for each listing. */
final class Layouts {
  static final List<ResultColumn> CATALOGS = layout("TABLE_CAT");
  static final List<ResultColumn> SCHEMAS = layout("TABLE_SCHEM TABLE_CATALOG");
  static final List<ResultColumn> TABLE_TYPES = layout("TABLE_TYPE");
  static final List<ResultColumn> TABLES =
      layout(
          """
          TABLE_CAT TABLE_SCHEM TABLE_NAME TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME
          SELF_REFERENCING_COL_NAME REF_GENERATION
          """);

  /** The last is HiveServer2's spelling of IS_AUTOINCREMENT, which some tools ask for. */
  static final List<ResultColumn> COLUMNS =
      layout(
          """
          TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME DATA_TYPE:int TYPE_NAME COLUMN_SIZE:int
          BUFFER_LENGTH:int DECIMAL_DIGITS:int NUM_PREC_RADIX:int NULLABLE:int REMARKS COLUMN_DEF
          SQL_DATA_TYPE:int SQL_DATETIME_SUB:int CHAR_OCTET_LENGTH:int ORDINAL_POSITION:int
          IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE SOURCE_DATA_TYPE:smallint
          IS_AUTOINCREMENT IS_GENERATEDCOLUMN IS_AUTO_INCREMENT
          """);

  static final List<ResultColumn> TYPE_INFO =
      layout(
          """
          TYPE_NAME DATA_TYPE:int PRECISION:int LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS
          NULLABLE:smallint CASE_SENSITIVE:boolean SEARCHABLE:smallint UNSIGNED_ATTRIBUTE:boolean
          FIXED_PREC_SCALE:boolean AUTO_INCREMENT:boolean LOCAL_TYPE_NAME MINIMUM_SCALE:smallint
          MAXIMUM_SCALE:smallint SQL_DATA_TYPE:int SQL_DATETIME_SUB:int NUM_PREC_RADIX:int
          """);
  static final List<ResultColumn> FUNCTIONS =
      layout("FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:int SPECIFIC_NAME");
  static final List<ResultColumn> PRIMARY_KEYS =
      layout("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ:int PK_NAME");
  static final List<ResultColumn> FOREIGN_KEYS =
      layout(
          """
          PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM
          FKTABLE_NAME FKCOLUMN_NAME KEY_SEQ:int UPDATE_RULE:int DELETE_RULE:int FK_NAME PK_NAME
          DEFERRABILITY:int
          """);

  private Layouts() {}
}
