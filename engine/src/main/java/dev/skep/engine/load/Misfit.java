package dev.skep.engine.load;

/** Ends the attempt to read a file in one way. */
final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;

  Misfit(long line, String cause, String fix) {
    this(new Problem(line, cause, fix));
  }

  Misfit(Problem problem) {
    super(problem.text(), null, false, false);
    this.problem = problem;
  }

  Problem problem() {
    return problem;
  }
}
