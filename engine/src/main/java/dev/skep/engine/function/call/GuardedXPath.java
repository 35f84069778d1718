package dev.skep.engine.function.call;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.lang.reflect.Field;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.hadoop.hive.ql.udf.xml.UDFXPathUtil;
import org.jspecify.annotations.Nullable;

/**
 * The helper of Hive's xpath functions, without its two ways out of the document: it would load the
 * file or URL that a DOCTYPE names, and the JDK's XPath can read system properties.
 */
final class GuardedXPath extends UDFXPathUtil {
  private static final Pattern SYSTEM_PROPERTY =
      Pattern.compile("system-property[\\s\\p{Cntrl}]*\\(");

  private @Nullable String checkedPath;

  private GuardedXPath() throws ReflectiveOperationException {
    var parsers = (DocumentBuilderFactory) field(UDFXPathUtil.class, "dbf").get(this);
    parsers.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
  }

  /** Replaces the helper, if the instance is one of those functions. */
  static void install(Object function) throws ReflectiveOperationException {
    if (function.getClass().getPackageName().equals(UDFXPathUtil.class.getPackageName())) {
      field(function.getClass(), "xpath").set(function, new GuardedXPath());
    }
  }

  @Override
  public @Nullable Object eval(@Nullable String xml, @Nullable String path, QName type) {
    if (path != null && !path.equals(checkedPath)) {
      if (SYSTEM_PROPERTY.matcher(path).find()) {
        throw new SkepException(ErrorCode.UNSUPPORTED, "system-property() in an XPath");
      }
      checkedPath = path;
    }
    return super.eval(xml, path, type);
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
