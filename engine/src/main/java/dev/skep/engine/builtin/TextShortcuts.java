package dev.skep.engine.builtin;

import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableMap;
import dev.skep.engine.value.QuickText;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.udf.UDFMd5;
import org.apache.hadoop.hive.ql.udf.UDFParseUrl;
import org.apache.hadoop.hive.ql.udf.UDFRegExpExtract;
import org.apache.hadoop.hive.ql.udf.UDFRegExpReplace;
import org.apache.hadoop.hive.ql.udf.UDFSha1;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFLength;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFRegExp;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFSha2;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFSplit;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Functions on strings, without the objects that Hive's classes make for each row. */
final class TextShortcuts {
  private TextShortcuts() {}

  static Map<Class<?>, Shortcuts.Rule> rules() {
    return ImmutableMap.<Class<?>, Shortcuts.Rule>builder()
        .put(
            GenericUDFLength.class,
            (call, _) -> call.isUsersString(0) ? new LengthShortcut() : null)
        .put(GenericUDFSplit.class, (call, _) -> SplitShortcut.of(call))
        .put(UDFParseUrl.class, (call, _) -> UrlShortcut.of(call))
        .put(GenericUDFRegExp.class, TextShortcuts::matches)
        .put(UDFRegExpExtract.class, (call, _) -> extract(call))
        .put(UDFRegExpReplace.class, (call, _) -> replace(call))
        .put(UDFMd5.class, (call, _) -> digest(call, "MD5"))
        .put(UDFSha1.class, (call, _) -> digest(call, "SHA-1"))
        .put(GenericUDFSha2.class, (call, _) -> digest(call, "SHA-" + call.whole(1)))
        .buildOrThrow();
  }

  private static @Nullable Shortcut matches(Site call, HiveConf conf) {
    BooleanWritable result = new BooleanWritable();
    return conf.getBoolVar(HiveConf.ConfVars.HIVE_USE_GOOGLE_REGEX_ENGINE)
        ? null
        : search(
            call,
            matcher -> {
              result.set(matcher.find());
              return result;
            });
  }

  private static @Nullable Shortcut extract(Site call) {
    Long given = call.count() == 2 ? Long.valueOf(1) : call.whole(2);
    if (given == null) {
      return null;
    }
    long group = given;
    Text result = new QuickText();
    return search(
        call,
        matcher -> {
          if (group < 0 || group > matcher.groupCount()) {
            return null;
          }
          String found = matcher.find() ? matcher.group((int) group) : "";
          return found == null ? Shortcut.NULL : Shortcuts.text(found, result);
        });
  }

  private static @Nullable Shortcut replace(Site call) {
    if (!(call.constant(2) instanceof String replacement) || !call.isString(2)) {
      return null;
    }
    Text result = new QuickText();
    return search(
        call,
        matcher -> {
          try {
            return Shortcuts.text(matcher.replaceAll(replacement), result);
          } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            // Hive's class reports the bad replacement.
            return null;
          }
        });
  }

  private static @Nullable Shortcut search(Site call, Function<Matcher, @Nullable Object> answer) {
    if (!call.isString(0)
        || !call.isString(1)
        || !(call.constant(1) instanceof String pattern)
        || pattern.isEmpty()) {
      return null;
    }
    Matcher matcher;
    try {
      matcher = Pattern.compile(pattern).matcher("");
    } catch (PatternSyntaxException e) {
      return null;
    }
    return arguments ->
        arguments[0].get() instanceof Text text
            ? answer.apply(matcher.reset(text.toString()))
            : null;
  }

  private static @Nullable Shortcut digest(Site call, String algorithm) {
    if (!call.isString(0)) {
      return null;
    }
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      return null;
    }
    Text result = new QuickText();
    return arguments -> {
      if (!(arguments[0].get() instanceof Text text)
          || !Utf8.isWellFormed(text.getBytes(), 0, text.getLength())) {
        return null;
      }
      digest.update(text.getBytes(), 0, text.getLength());
      return Shortcuts.text(HexFormat.of().formatHex(digest.digest()), result);
    };
  }
}
