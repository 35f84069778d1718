package dev.skep.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One of Hive's types. It is stored and sent as Hive's name for it, such as {@code decimal(7,2)} or
 * {@code array<int>}, and this is the only code that takes such a name apart.
 */
public record Type(@JsonValue String name) {
  public static final Type STRING = new Type("string");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Type {}

  /** A type without its parameters. */
  public enum Kind {
    VOID,
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    CHAR,
    VARCHAR,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_WITH_LOCAL_TIME_ZONE,
    INTERVAL_YEAR_MONTH,
    INTERVAL_DAY_TIME,
    ARRAY,
    MAP,
    STRUCT,
    UNIONTYPE;

    public boolean isNumeric() {
      return compareTo(TINYINT) >= 0 && compareTo(DECIMAL) <= 0;
    }

    public boolean isText() {
      return this == STRING || this == CHAR || this == VARCHAR;
    }

    public boolean isNested() {
      return compareTo(ARRAY) >= 0;
    }
  }

  public Kind kind() {
    return Kind.valueOf(baseName().replace(' ', '_').toUpperCase(Locale.ROOT));
  }

  /** The name without what follows in brackets. */
  public String baseName() {
    int end = 0;
    while (end < name.length() && name.charAt(end) != '(' && name.charAt(end) != '<') {
      end++;
    }
    return name.substring(0, end);
  }

  /** The digits of a decimal, or the length of a char or varchar. */
  public int precision() {
    return Integer.parseInt(arguments().getFirst());
  }

  /** The digits of a decimal after its point. */
  public int scale() {
    return Integer.parseInt(arguments().getLast());
  }

  /** The fields of a struct; none for any other type. */
  public List<TableColumn> fields() {
    return kind() != Kind.STRUCT
        ? List.of()
        : arguments().stream()
            .map(field -> field.split(":", 2))
            .map(field -> new TableColumn(field[0], new Type(field[1]), ""))
            .toList();
  }

  /** The element of an array, a map's key and value, or the types in a struct or union. */
  public List<Type> parts() {
    return kind() == Kind.STRUCT
        ? fields().stream().map(TableColumn::type).toList()
        : kind().isNested() ? arguments().stream().map(Type::new).toList() : List.of();
  }

  private List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    int start = baseName().length() + 1;
    for (int at = start, depth = 0; at < name.length(); at++) {
      char c = name.charAt(at);
      if (c == '<' || c == '(') {
        depth++;
      } else if (depth > 0 && (c == '>' || c == ')')) {
        depth--;
      } else if (depth == 0 && at > start && (c == ',' || at == name.length() - 1)) {
        arguments.add(name.substring(start, at).strip());
        start = at + 1;
      }
    }
    return arguments;
  }

  @Override
  public String toString() {
    return name;
  }
}
