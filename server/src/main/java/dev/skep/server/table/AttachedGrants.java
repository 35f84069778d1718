package dev.skep.server.table;

import dev.skep.model.QualifiedName;
import dev.skep.protocol.table.Change;
import dev.skep.registry.GrantCatalog;
import dev.skep.registry.Securable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * Lets grants follow what a commit drops or renames in an attached catalog. Skep's own does that
 * itself.
 */
final class AttachedGrants {
  private AttachedGrants() {}

  /**
   * Gives what to do after the commit, which may take away the databases that are asked for here.
   */
  static Runnable following(List<Change> changes, Connectors connectors, TableStorage storage) {
    Function<QualifiedName, Optional<String>> holder =
        table ->
            Optional.of(table.database())
                .filter(_ -> !connectors.named(table).stored().table().temporary())
                .flatMap(connectors::holder)
                .map(AttachedCatalog::title);
    List<Consumer<Handle>> steps =
        changes.stream().flatMap(change -> step(change, connectors, holder).stream()).toList();
    return () -> {
      if (!steps.isEmpty()) {
        storage.catalog().update(handle -> steps.forEach(step -> step.accept(handle)));
      }
    };
  }

  private static Optional<Consumer<Handle>> step(
      Change change, Connectors connectors, Function<QualifiedName, Optional<String>> holder) {
    return switch (change) {
      case Change.DropDatabase drop ->
          connectors
              .holder(drop.name())
              .map(
                  catalog ->
                      handle ->
                          GrantCatalog.forget(
                              handle, Securable.database(catalog.title(), drop.name())));
      case Change.DropTable drop ->
          holder
              .apply(drop.table())
              .map(
                  catalog ->
                      handle ->
                          GrantCatalog.forget(handle, Securable.table(catalog, drop.table())));
      case Change.AlterTable alter when !alter.table().equals(alter.altered().name()) ->
          holder
              .apply(alter.table())
              .map(
                  catalog ->
                      handle ->
                          GrantCatalog.rename(
                              handle,
                              Securable.table(catalog, alter.table()),
                              Securable.table(catalog, alter.altered().name())));
      default -> Optional.empty();
    };
  }
}
