package dev.skep.engine.function.declared;

import dev.skep.engine.syntax.Names;
import dev.skep.engine.syntax.Syntax;
import dev.skep.engine.syntax.TypeTrees;
import dev.skep.engine.value.Value;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Routine;
import dev.skep.protocol.function.Signature;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.parse.ASTNode;
import org.apache.hadoop.hive.ql.parse.HiveParser;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TimestampLocalTZTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/**
 * The parameters and the result of a function in SQL or Python.
 *
 * @param result a struct of its columns, for a table function
 */
public record Declaration(StructTypeInfo parameters, TypeInfo result) {
  public static Declaration of(Routine routine, HiveConf conf) {
    return new Declaration(
        columns("parameters", routine.parameters(), conf),
        routine.kind() == FunctionInfo.Kind.TABLE
            ? columns("columns", routine.returns(), conf)
            : columns("result", "r " + routine.returns(), conf)
                .getAllStructFieldTypeInfos()
                .getFirst());
  }

  public List<TypeInfo> parameterTypes() {
    return parameters.getAllStructFieldTypeInfos();
  }

  /** The arguments in the parameters' types. Throws unless Hive would convert them by itself. */
  public Value[] fit(String name, Value[] arguments) {
    var only = new Overload(typeNames(), false, "", "", "", Map.of(), "");
    try {
      return Overloads.convert(Overloads.choose(name, List.of(only), arguments), arguments);
    } catch (UDFArgumentException e) {
      throw new SkepException(ErrorCode.WRONG_ARGUMENTS, String.valueOf(e.getMessage()), e);
    }
  }

  public FunctionInfo describe(String name, Routine routine) {
    String description =
        "_FUNC_(%s)".formatted(String.join(", ", parameters.getAllStructFieldNames()));
    return new FunctionInfo(
        name,
        routine.kind(),
        routine.label(),
        routine.comment().isEmpty() ? description : description + " - " + routine.comment(),
        "",
        List.of(new Signature(typeNames(), result.getTypeName())));
  }

  private List<String> typeNames() {
    return parameterTypes().stream().map(TypeInfo::getTypeName).toList();
  }

  /** Such a list is written as a table's columns are. */
  private static StructTypeInfo columns(String what, String list, HiveConf conf) {
    List<String> names = new ArrayList<>();
    List<TypeInfo> types = new ArrayList<>();
    try {
      for (ASTNode column :
          list.isBlank()
              ? List.<ASTNode>of()
              : Syntax.children(
                  Syntax.optional(
                          Syntax.parse("CREATE TABLE f (\n" + list + "\n)", conf).tree(),
                          HiveParser.TOK_TABCOLLIST)
                      .orElseThrow())) {
        if (column.getType() != HiveParser.TOK_TABCOL
            || Syntax.childrenFrom(column, 2).stream()
                .anyMatch(part -> part.getType() != HiveParser.StringLiteral)) {
          throw Syntax.invalid("only a name and a type may stand there");
        }
        String name = Names.identifier(Syntax.child(column, 0));
        if (names.contains(name)) {
          throw Syntax.invalid("the name " + name + " stands twice");
        }
        names.add(name);
        TypeInfo type = TypeTrees.type(Syntax.child(column, 1));
        types.add(
            type instanceof TimestampLocalTZTypeInfo
                ? TypeInfoFactory.getTimestampTZTypeInfo(conf.getLocalTimeZone())
                : type);
      }
    } catch (SkepException e) {
      throw new SkepException(
          e.code(),
          "in the function's %s: %s"
              .formatted(what, e.detail().replaceFirst("^line \\d+:\\d+ ", "")),
          e);
    }
    return (StructTypeInfo) TypeInfoFactory.getStructTypeInfo(names, types);
  }
}
