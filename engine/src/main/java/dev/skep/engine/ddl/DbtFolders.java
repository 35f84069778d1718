package dev.skep.engine.ddl;

import dev.skep.engine.context.StatementContext;
import dev.skep.model.Table;
import dev.skep.protocol.wire.Request;
import org.jspecify.annotations.Nullable;

/**
 * With a {@code location_root}, dbt-hive gives a model's interim table the LOCATION of the model
 * itself, which still holds the last run's rows. So the interim table gets a folder beside it.
 */
public final class DbtFolders {
  private DbtFolders() {}

  public static boolean isInterim(String table) {
    return table.endsWith("__dbt_tmp");
  }

  static String place(StatementContext context, String wanted) {
    String folder = free(context, wanted);
    if (!folder.equals(wanted)) {
      context.warn("The folder " + wanted + " is in use, so the new rows go to " + folder + ".");
    }
    return folder;
  }

  /** The folder that an interim table was meant to have, if it has another and can now move. */
  public static @Nullable String freedFor(StatementContext context, Table table) {
    if (table.location() == null || !table.ownsFiles()) {
      return null;
    }
    String wanted = table.location().replaceFirst("-\\p{XDigit}{8}-[\\p{XDigit}-]{27}$", "");
    return !wanted.equals(table.location()) && free(context, wanted).equals(wanted) ? wanted : null;
  }

  private static String free(StatementContext context, String wanted) {
    return context.ask(new Request.FreeFolder(wanted, true)).orElseThrow();
  }
}
