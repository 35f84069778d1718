package dev.skep.engine.cpp;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.Overload;
import dev.skep.protocol.function.Overload.Clause;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** The addresses of one overload's functions in its library. */
public final class EntryPoints {
  private final Overload overload;
  private final SharedLibrary library;
  private final Map<Clause, Long> addresses = new EnumMap<>(Clause.class);

  /** Throws if a function is missing, or takes other parameters than were declared. */
  public EntryPoints(Overload overload, SharedLibrary library) {
    this.overload = overload;
    this.library = library;
    overload.symbols().forEach(this::require);
    if (overload.aggregates()) {
      infer(Clause.INIT_FN, "Init", true);
      infer(Clause.MERGE_FN, "Merge", true);
      infer(Clause.SERIALIZE_FN, "Serialize", false);
      infer(Clause.FINALIZE_FN, "Finalize", !overload.state().equals(overload.returns()));
    }
  }

  public Overload overload() {
    return overload;
  }

  public TypeInfo resultType() {
    return TypeInfoUtils.getTypeInfoFromTypeString(overload.returns());
  }

  TypeInfo stateType() {
    return TypeInfoUtils.getTypeInfoFromTypeString(overload.state());
  }

  boolean has(Clause clause) {
    return addresses.containsKey(clause);
  }

  long address(Clause clause) {
    return Objects.requireNonNull(addresses.get(clause));
  }

  private void require(Clause clause, String symbol) {
    addresses.put(clause, library.require(clause.name(), symbol, parameters(clause)));
  }

  /** As in Impala, a step that is not named has UPDATE_FN's name, with its own word for Update. */
  private void infer(Clause clause, String word, boolean needed) {
    if (has(clause)) {
      return;
    }
    String update = Export.of(overload.mainSymbol()).name();
    String guess = update.replace("Update", word).replace("update", word.toLowerCase(Locale.ROOT));
    if (!guess.equals(update)) {
      library.find(guess, parameters(clause)).ifPresent(found -> addresses.put(clause, found));
    }
    if (needed && !has(clause)) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "This aggregate needs %s, a function that takes (%s)."
              .formatted(clause, String.join(", ", parameters(clause))));
    }
  }

  private List<String> parameters(Clause clause) {
    List<String> parameters = new ArrayList<>(List.of("FunctionContext*"));
    if (clause == Clause.SYMBOL || clause == Clause.UPDATE_FN) {
      overload.parameters().forEach(type -> parameters.add(pointer(type)));
    }
    String state = pointer(overload.state());
    switch (clause) {
      case SYMBOL -> {
        if (overload.variadic()) {
          parameters.add(parameters.size() - 1, "int");
        }
      }
      case PREPARE_FN, CLOSE_FN -> parameters.add("FunctionContext::FunctionStateScope");
      case INIT_FN, UPDATE_FN, SERIALIZE_FN, FINALIZE_FN -> parameters.add(state);
      case MERGE_FN -> parameters.addAll(List.of(state, state));
    }
    return parameters;
  }

  private static String pointer(String type) {
    return Val.of(TypeInfoUtils.getTypeInfoFromTypeString(type)).pointer();
  }
}
