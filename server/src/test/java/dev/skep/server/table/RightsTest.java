package dev.skep.server.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skep.model.Database;
import dev.skep.model.Privilege;
import dev.skep.model.QualifiedName;
import dev.skep.model.Table;
import dev.skep.protocol.table.Change;
import dev.skep.protocol.wire.Request;
import dev.skep.registry.Catalog;
import dev.skep.registry.GrantCatalog;
import dev.skep.registry.Principal;
import dev.skep.registry.Securable;
import dev.skep.server.session.Clearance;
import dev.skep.server.session.Role;
import dev.skep.server.session.User;
import dev.skep.server.table.TestServer.Statement;
import dev.skep.storage.LocalStore;
import dev.skep.storage.PathPolicy.Use;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ann owns a database with one table, and Bob is another developer. */
class RightsTest {
  private static final QualifiedName PAY = new QualifiedName("hr", "pay");
  private static final Securable HR = Securable.database(Securable.OWN, "hr");
  private static final User BOB =
      new User("bob", Role.DEVELOPER, Set.of("audit"), User.Proof.LDAP, null);
  private static final Principal AS_USER = new Principal(Principal.Type.USER, "bob");

  @TempDir Path root;
  private Catalog catalog;
  private TestServer server;
  private Path folder;

  @BeforeEach
  void start() throws Exception {
    catalog = Catalog.sqlite(root.resolve("catalog.db"));
    server =
        new TestServer(
            root.resolve("home"),
            Files.createDirectory(root.resolve("warehouse")),
            catalog,
            new LocalStore(),
            InstantSource.system());
    folder = Files.createDirectories(root.resolve("data/pay"));
    server.commit(new Change.CreateDatabase(new Database("hr", "", "ann", Map.of(), null), false));
    server.commit(
        new Change.CreateTable(
            TestServer.table(Table.Kind.EXTERNAL_TABLE, folder).edited(draft -> draft.name = PAY),
            false,
            false));
    server.enforce(false);
  }

  @AfterEach
  void stop() {
    catalog.close();
  }

  @Test
  void ownCodeRunsOnlyForWhoeverMayReadAndWriteEveryDatabase() {
    server.service.clearance(new User("ann", Role.DEVELOPER)).requireOwnCode();
    grant(HR, AS_USER, List.of(Privilege.SELECT));
    assertThatThrownBy(() -> bob().requireOwnCode())
        .hasMessageContaining("worker.allow-unconfined-developers");

    grant(HR, AS_USER, Privilege.ON_ROWS);
    bob().requireOwnCode();
  }

  @Test
  void aPathTakesTheRightsOfTheTableThatItIsInOrHolds() throws Exception {
    String file = LocalStore.uri(folder.resolve("part"));
    String above = LocalStore.uri(folder.getParent());
    String link = LocalStore.uri(Files.createSymbolicLink(root.resolve("link"), folder));
    assertThat(bob().refusal(file, Use.READ)).isPresent();
    assertThat(bob().refusal(link, Use.READ)).isPresent();
    assertThat(bob().refusal(above, Use.READ_ALL)).isPresent();
    assertThat(bob().refusal(above, Use.WRITE)).isEmpty();

    grant(Securable.table(Securable.OWN, PAY), AS_USER, List.of(Privilege.SELECT));
    assertThat(bob().refusal(above, Use.READ_ALL)).isEmpty();
    assertThat(bob().refusal(file, Use.WRITE)).isPresent();
    assertThat(bob().refusal(above, Use.OVERWRITE)).isPresent();
  }

  @Test
  void whoeverMayOnlyCreateTablesCannotTakeTheDatabasesWholeFolder() {
    Path database = server.home.external().resolve("hr.db");
    assertThat(bob().refusal(LocalStore.uri(database.resolve("new")), Use.OVERWRITE)).isPresent();

    grant(HR, AS_USER, List.of(Privilege.CREATE));
    assertThat(bob().refusal(LocalStore.uri(database.resolve("new")), Use.OVERWRITE)).isEmpty();
    assertThat(bob().refusal(LocalStore.uri(database), Use.READ_ALL)).isPresent();
  }

  @Test
  void anotherNameOfAnHdfsLeadsToTheSameFolder() throws Exception {
    server.commit(
        new Change.AlterDatabase(new Database("hr", "", "ann", Map.of(), "hdfs://main:8020/hr")));

    for (String uri :
        List.of("webhdfs://10.0.0.1:9870/hr/t", "hdfs:/hr", "hdfs://main/.reserved/raw/hr")) {
      assertThat(bob().refusal(uri, Use.READ)).as(uri).isPresent();
    }
    assertThat(bob().refusal("hdfs://main/other", Use.READ)).isEmpty();
  }

  @Test
  void aGroupsRolesCountAlsoInACircle() throws Exception {
    catalog.update(
        handle -> {
          List.of("a", "b").forEach(role -> GrantCatalog.createRole(handle, role));
          GrantCatalog.add(
              handle,
              new GrantCatalog.Member("a", new Principal(Principal.Type.GROUP, "audit"), "", 0));
          GrantCatalog.add(handle, new GrantCatalog.Member("b", Principal.role("a"), "", 0));
          GrantCatalog.add(handle, new GrantCatalog.Member("a", Principal.role("b"), "", 0));
        });
    grant(HR, Principal.role("b"), List.of(Privilege.SELECT));

    assertThat(read().name()).isEqualTo(PAY);
  }

  @Test
  void aGrantInAnotherCatalogOpensNoNamesake() {
    grant(Securable.database("the metastore", "hr"), AS_USER, Privilege.ON_ROWS);

    assertThatThrownBy(this::read).hasMessageContaining("Permission denied");
  }

  private Table read() throws Exception {
    try (Statement statement = server.statement(server.session(BOB))) {
      return statement
          .requests
          .read(new Request.ReadTable(new Request.GetTable(PAY, true), null))
          .table();
    }
  }

  private Clearance bob() {
    return server.service.clearance(BOB);
  }

  private void grant(Securable on, Principal to, List<Privilege> privileges) {
    catalog.update(
        handle ->
            privileges.forEach(
                privilege ->
                    GrantCatalog.add(handle, new GrantCatalog.Grant(on, privilege, to, "", 0))));
  }
}
