package dev.skep.engine.function;

import com.google.common.base.Splitter;
import dev.skep.engine.function.sdk.SdkDefinition;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.ql.exec.Description;

/** The names that a class gives its functions, where no statement names them. */
final class FunctionNames {
  private static final Pattern AFFIX =
      Pattern.compile("^(Generic)?(UD[AT]?F|Ud[at]?f)(?=[A-Z_])_?|(?<=.)_?(UD[AT]?F|Ud[at]?f)$");
  private static final Pattern WORD_START =
      Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");
  private static final Pattern NAME = Pattern.compile("[a-z]\\w{0,127}");

  private FunctionNames() {}

  static List<String> of(Class<?> type) {
    List<String> declared =
        Kinds.extendsBase(type)
            ? described(type)
            : SdkDefinition.in(type).stream().map(SdkDefinition::name).toList();
    return declared.isEmpty() ? List.of(fromClassName(type.getName())) : declared;
  }

  /** The simple name in snake case, without a prefix or suffix such as UDF. */
  static String fromClassName(String className) {
    String words = AFFIX.matcher(simple(className)).replaceAll("");
    return WORD_START.matcher(words).replaceAll("_").toLowerCase(Locale.ROOT);
  }

  static boolean hasAffix(String className) {
    return AFFIX.matcher(simple(className)).find();
  }

  /** Hive never reads this name, so authors put synonyms and placeholders there. */
  private static List<String> described(Class<?> type) {
    Description description = type.getDeclaredAnnotation(Description.class);
    return Splitter.on(',')
        .trimResults()
        .splitToStream(description == null ? "" : description.name().toLowerCase(Locale.ROOT))
        .filter(NAME.asMatchPredicate())
        .distinct()
        .toList();
  }

  private static String simple(String className) {
    return className.replaceFirst(".*[.$](?=.)", "");
  }
}
