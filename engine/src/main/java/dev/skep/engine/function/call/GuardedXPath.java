package dev.skep.engine.function.call;

import com.google.common.reflect.Reflection;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.ql.udf.xml.UDFXPathUtil;

/**
 * Closes the two ways out of the document that Hive's xpath functions have: they would load the
 * file or URL that a DOCTYPE names, and the JDK's XPath can read system properties.
 */
final class GuardedXPath {
  private static final Pattern SYSTEM_PROPERTY =
      Pattern.compile("system-property[\\s\\p{Cntrl}]*\\(");

  private GuardedXPath() {}

  /** Does nothing unless the instance is one of those functions. */
  static void install(Object function) throws IllegalAccessException {
    if (!function.getClass().getPackageName().equals(UDFXPathUtil.class.getPackageName())) {
      return;
    }
    Object helper = FieldUtils.readField(function, "xpath", true);
    var parsers = (DocumentBuilderFactory) FieldUtils.readField(helper, "dbf", true);
    parsers.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
    XPath compiler = (XPath) FieldUtils.readField(helper, "xpath", true);
    // The helper calls nothing but compile.
    XPath guarded =
        Reflection.newProxy(
            XPath.class, (_, _, path) -> compiler.compile(checked((String) path[0])));
    FieldUtils.writeField(helper, "xpath", guarded, true);
  }

  private static String checked(String path) {
    if (SYSTEM_PROPERTY.matcher(path).find()) {
      throw new SkepException(ErrorCode.UNSUPPORTED, "system-property() in an XPath");
    }
    return path;
  }
}
