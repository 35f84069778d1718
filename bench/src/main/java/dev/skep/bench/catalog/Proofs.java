package dev.skep.bench.catalog;

import dev.skep.bench.ScratchServer;
import java.nio.file.Path;
import java.util.List;

/** Checks the catalog's promises against a server of its own. Needs Linux. */
public final class Proofs {
  private interface Body {
    /** Gives its findings, or throws. */
    String run(Subject subject, int count) throws Exception;
  }

  private record Proof(String name, int count, Body body) {}

  private static final List<Proof> ALL =
      List.of(
          new Proof("kills", 50, (subject, count) -> new Kills(subject).run(count)),
          new Proof("replaces", 200, Replaces::run),
          new Proof("cycles", 1000, Cycles::run),
          new Proof("scale", 10_000, Scale::run),
          new Proof("inserts", 10_000, SmallInserts::run));

  private Proofs() {}

  /** Takes the project's root, and optionally one proof's name and its count. */
  public static void main(String[] arguments) throws Exception {
    List<Proof> chosen =
        ALL.stream().filter(p -> arguments.length == 1 || p.name().equals(arguments[1])).toList();
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException("Choose from " + ALL.stream().map(Proof::name).toList());
    }
    for (Proof proof : chosen) {
      int count = arguments.length > 2 ? Integer.parseInt(arguments[2]) : proof.count();
      try (ScratchServer server = new ScratchServer(Path.of(arguments[0]), Proofs.class, "Tag")) {
        System.out.println(proof.name() + ": ok: " + proof.body().run(new Subject(server), count));
      }
    }
  }
}
