// Usage: node client.js PORT sasl|nosasl|http SQL. Prints the rows as JSON.
const hive = require('hive-driver');

const { TCLIService, TCLIService_types } = hive.thrift;
const [port, transport, sql] = process.argv.slice(2);
const credentials = { username: 'node', password: 'any' };
const transports = {
  sasl: [new hive.connections.TcpConnection(), new hive.auth.PlainTcpAuthentication(credentials)],
  nosasl: [new hive.connections.TcpConnection(), new hive.auth.NoSaslAuthentication()],
  http: [new hive.connections.HttpConnection(), new hive.auth.PlainHttpAuthentication(credentials)],
};

async function main() {
  const utils = new hive.HiveUtils(TCLIService_types);
  const client = await new hive.HiveClient(TCLIService, TCLIService_types).connect(
    { host: '127.0.0.1', port: Number(port), options: { path: '/cliservice' } },
    ...transports[transport]);
  const session = await client.openSession({
    client_protocol: TCLIService_types.TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V10,
  });
  const operation = await session.executeStatement(sql, { runAsync: true });
  await utils.waitUntilReady(operation, true, () => {});
  await utils.fetchAll(operation);
  console.log(JSON.stringify(utils.getResult(operation).getValue()));
  await operation.close();
  await session.close();
  await client.close();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
