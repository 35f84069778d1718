package dev.skep.server.table.grant;

import dev.skep.model.Privilege;
import dev.skep.model.QualifiedName;
import dev.skep.registry.Securable;
import dev.skep.server.session.Invocation;
import dev.skep.server.syntax.Name;
import dev.skep.server.syntax.Tokens;
import dev.skep.server.table.Rights;
import java.util.List;

/** What follows ON. */
record Target(Securable.Type type, Name name) {
  static Target parse(Tokens tokens) {
    if (tokens.acceptAny("DATABASE", "SCHEMA")) {
      return new Target(Securable.Type.DATABASE, new Name(tokens.identifier(), ""));
    }
    if (tokens.accept("FUNCTION")) {
      return new Target(Securable.Type.FUNCTION, tokens.name());
    }
    tokens.acceptAny("TABLE", "VIEW");
    return new Target(Securable.Type.TABLE, tokens.name());
  }

  QualifiedName qualified(Invocation call) {
    return name.in(call.session().database());
  }

  Securable resolve(Invocation call, Rights rights) {
    QualifiedName full = qualified(call);
    return new Securable(rights.catalogOf(full.database()), full.database(), type, full.name());
  }

  /** What ALL stands for. */
  List<Privilege> all() {
    return switch (type) {
      case DATABASE -> List.of(Privilege.values());
      case TABLE -> Privilege.ON_ROWS;
      case FUNCTION -> List.of(Privilege.EXECUTE);
    };
  }

  boolean takes(Privilege privilege) {
    return all().contains(privilege)
        || (type == Securable.Type.TABLE
            && (privilege == Privilege.ALTER || privilege == Privilege.DROP));
  }
}
