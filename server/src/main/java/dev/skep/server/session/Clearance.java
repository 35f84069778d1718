package dev.skep.server.session;

import dev.skep.storage.PathPolicy;
import java.util.Optional;

/** Keeps one statement from the files of tables that are closed to its user. */
public interface Clearance extends PathPolicy.Guard {
  /** For an admin, and for the server's own work. */
  Clearance FULL =
      new Clearance() {
        @Override
        public Optional<String> refusal(String uri, PathPolicy.Use use) {
          return Optional.empty();
        }

        @Override
        public void requireOwnCode() {}
      };

  /** Refuses code of the user's choice if it could reach such files. */
  void requireOwnCode();
}
