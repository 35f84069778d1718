package dev.skep.engine.builtin;

import static dev.skep.engine.builtin.Rendering.arguments;
import static dev.skep.engine.builtin.Rendering.strict;
import static dev.skep.engine.builtin.Rendering.unless;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import dev.skep.engine.builtin.Renderings.Rule;
import dev.skep.engine.plan.Types;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.udf.UDFLike;
import org.apache.hadoop.hive.ql.udf.UDFMd5;
import org.apache.hadoop.hive.ql.udf.UDFReplace;
import org.apache.hadoop.hive.ql.udf.UDFSubstr;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFCharacterLength;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFConcat;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFConcatWS;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLTrim;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLength;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLower;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLpad;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOctetLength;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFRTrim;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFRpad;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFSplit;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFTrim;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.jspecify.annotations.Nullable;

/** Functions on strings. */
final class TextRenderings {
  /** Outside ASCII, Java maps case by longer rules and counts UTF-16 units. */
  private static final String NOT_ASCII = "strlen($0) <> length($0)";

  /** Patterns that match only themselves, and those that escape one character to do so. */
  private static final Pattern PLAIN_PATTERN =
      Pattern.compile("[\\p{ASCII}&&[^\\\\^$.|?*+()\\[\\]{}]]+");

  private static final Pattern ESCAPED_CHARACTER = Pattern.compile("\\\\\\p{Punct}");

  private static final Rule LENGTH = onText(strict("CAST(length($0) AS INTEGER)"));

  private TextRenderings() {}

  static Map<Class<?>, Rule> rules() {
    return ImmutableMap.<Class<?>, Rule>builder()
        .put(GenericUDFLength.class, call -> call.isUsersString(0) ? null : LENGTH.apply(call))
        .put(GenericUDFCharacterLength.class, LENGTH)
        .put(GenericUDFOctetLength.class, onText(strict("CAST(strlen($0) AS INTEGER)")))
        .put(GenericUDFUpper.class, onText(unless(NOT_ASCII, "upper($0)")))
        .put(GenericUDFLower.class, onText(unless(NOT_ASCII, "lower($0)")))
        .put(GenericUDFTrim.class, onText(strict("trim($0, ' ')")))
        .put(GenericUDFLTrim.class, onText(strict("ltrim($0, ' ')")))
        .put(GenericUDFRTrim.class, onText(strict("rtrim($0, ' ')")))
        .put(UDFMd5.class, onText(strict("md5($0)")))
        .put(GenericUDFConcat.class, TextRenderings::concat)
        .put(GenericUDFConcatWS.class, TextRenderings::concatWithSeparator)
        .put(GenericUDFSplit.class, TextRenderings::split)
        .put(UDFReplace.class, TextRenderings::replace)
        .put(GenericUDFLpad.class, call -> pad(call, "lpad"))
        .put(GenericUDFRpad.class, call -> pad(call, "rpad"))
        .put(UDFLike.class, TextRenderings::like)
        .put(UDFSubstr.class, TextRenderings::substring)
        .buildOrThrow();
  }

  private static Rule onText(Rendering rendering) {
    return call -> call.count() == 1 && Types.isText(call.type(0)) ? rendering : null;
  }

  private static @Nullable Rendering concat(Site call) {
    // Hive stops at the first NULL, so user calls after it must not run.
    return call.count() > 0
            && call.all(Types::isText)
            && Types.category(call.result()) == PrimitiveCategory.STRING
        ? Rendering.lazy(arguments(0, call.count(), " || "))
        : null;
  }

  private static @Nullable Rendering concatWithSeparator(Site call) {
    return call.count() > 1 && call.all(TextRenderings::isString)
        ? Rendering.lazy("concat_ws(" + arguments(0, call.count(), ", ") + ")")
        : null;
  }

  private static @Nullable Rendering split(Site call) {
    String separator = separator(call);
    if (separator == null) {
      return null;
    }
    return strict(
        separator.equals(call.constant(1))
            ? "string_split($0, $1)"
            : "string_split($0, substring($1, 2))");
  }

  /** The ASCII text at which a split cuts, if its pattern matches no other. */
  static @Nullable String separator(Site call) {
    if (!call.all(TextRenderings::isString) || !(call.constant(1) instanceof String pattern)) {
      return null;
    }
    if (ESCAPED_CHARACTER.matcher(pattern).matches()) {
      return pattern.substring(1);
    }
    return PLAIN_PATTERN.matcher(pattern).matches() ? pattern : null;
  }

  private static @Nullable Rendering replace(Site call) {
    return call.all(TextRenderings::isString)
            && call.constant(1) instanceof String sought
            && !sought.isEmpty()
            && call.constant(2) != null
        ? strict("replace($0, $1, $2)")
        : null;
  }

  private static @Nullable Rendering pad(Site call, String function) {
    return isString(call.type(0))
            && call.whole(1) instanceof Long length
            && length > 0
            && length <= Short.MAX_VALUE
            && isString(call.type(2))
            && call.constant(2) instanceof String filler
            && !filler.isEmpty()
            && CharMatcher.ascii().matchesAllOf(filler)
        ? unless(NOT_ASCII, function + "($0, " + length + ", $2)")
        : null;
  }

  private static boolean isString(TypeInfo type) {
    return Types.category(type) == PrimitiveCategory.STRING;
  }

  private static @Nullable Rendering like(Site call) {
    String pattern = call.constant(1);
    return call.all(Types::isText) && pattern != null && !pattern.contains("\\")
        ? strict("$0 LIKE $1")
        : null;
  }

  private static @Nullable Rendering substring(Site call) {
    Long start = call.whole(1);
    Long length = call.count() == 2 ? Long.valueOf(Integer.MAX_VALUE) : call.whole(2);
    if (!Types.isText(call.type(0))
        || start == null
        || length == null
        || start < 0
        || length < 1
        || Math.max(start, length) > Integer.MAX_VALUE) {
      return null;
    }
    return unless(NOT_ASCII, "substring($0, " + Math.max(start, 1) + ", " + length + ")");
  }
}
