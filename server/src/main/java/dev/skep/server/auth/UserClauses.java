package dev.skep.server.auth;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Role;
import dev.skep.server.syntax.Tokens;
import java.util.Optional;

/** What follows CREATE USER or ALTER USER. */
record UserClauses(String name, Optional<String> password, Optional<Role> role) {
  /** A mistake is answered with the syntax alone, since quoting the input could show a password. */
  static UserClauses parse(Tokens tokens, String syntax, boolean isNew) {
    var mistake = new SkepException(ErrorCode.SYNTAX, "expected " + syntax);
    String name;
    Optional<String> password;
    boolean isComplete;
    Optional<String> role;
    try {
      name = tokens.identifier();
      password = tokens.accept("PASSWORD") ? Optional.of(tokens.string()) : Optional.empty();
      isComplete = password.isPresent() || (isNew ? tokens.accept("LDAP") : tokens.peek("ROLE"));
      role = tokens.accept("ROLE") ? Optional.of(tokens.identifier()) : Optional.empty();
    } catch (SkepException _) {
      throw mistake;
    }
    if (!isComplete || !tokens.atEnd()) {
      throw mistake;
    }
    return new UserClauses(name, password, role.map(Accounts::roleNamed));
  }
}
