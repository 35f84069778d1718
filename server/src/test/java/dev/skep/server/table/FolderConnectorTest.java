package dev.skep.server.table;

import dev.skep.model.Table;

class FolderConnectorTest extends ConnectorContract {
  @Override
  Table table() {
    return TestServer.table(Table.Kind.EXTERNAL_TABLE, root.resolve("files/t"))
        .edited(draft -> draft.properties.put("external.table.purge", "true"));
  }
}
