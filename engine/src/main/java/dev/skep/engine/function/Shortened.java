package dev.skep.engine.function;

import dev.skep.engine.builtin.Shortcut;
import dev.skep.engine.value.Specialized;
import dev.skep.engine.value.Value;
import dev.skep.engine.value.Values;
import java.util.Arrays;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.jspecify.annotations.Nullable;

/** A built-in's call that tries a shortcut before it asks Hive's class. */
final class Shortened extends Value {
  private final Shortcut shortcut;
  private final Value[] arguments;
  private final Value whole;

  Shortened(Shortcut shortcut, Value[] arguments, Value whole) {
    super(whole.inspector());
    this.shortcut = shortcut;
    this.arguments = arguments;
    this.whole = whole;
  }

  static Value of(Shortcut shortcut, Value[] arguments, Value call) {
    Value[] given =
        shortcut.needsWritables()
            ? Arrays.stream(arguments).map(Shortened::writable).toArray(Value[]::new)
            : arguments;
    return Specialized.create(
        Value.class, Shortened.class, arguments, shortcut, given, writable(call));
  }

  @Override
  public @Nullable Object get() {
    Object result = shortcut.apply(arguments);
    return result == null ? whole.get() : Shortcut.NULL.equals(result) ? null : result;
  }

  private static Value writable(Value value) {
    ObjectInspector inspector = value.inspector();
    return Values.convert(value, Values.writableInspector(Values.typeOf(inspector)));
  }
}
