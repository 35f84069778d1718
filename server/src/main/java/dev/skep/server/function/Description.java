package dev.skep.server.function;

import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import java.util.ArrayList;
import java.util.List;

/** What DESCRIBE FUNCTION prints, line for line as Hive does. */
record Description(
    FunctionInfo info, String type, List<String> synonyms, List<Resource> resources) {

  List<String> lines(String name, boolean extended) {
    List<String> lines = new ArrayList<>();
    if (info.description().isEmpty()) {
      lines.add("There is no documentation for function '" + name + "'");
    } else {
      info.description().replace("_FUNC_", name).lines().forEach(lines::add);
    }
    if (extended) {
      if (!synonyms.isEmpty()) {
        lines.add("Synonyms: " + String.join(", ", synonyms));
      }
      info.extended().replace("_FUNC_", name).lines().forEach(lines::add);
      lines.add("Function class:" + info.className());
      lines.add("Function type:" + type);
      resources.forEach(resource -> lines.add("Resource:" + resource.source()));
    }
    return lines;
  }
}
