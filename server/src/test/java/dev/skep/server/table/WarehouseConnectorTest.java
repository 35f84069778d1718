package dev.skep.server.table;

import dev.skep.model.Table;

class WarehouseConnectorTest extends ConnectorContract {
  @Override
  Table table() {
    return TestServer.table(Table.Kind.MANAGED_TABLE, null);
  }
}
