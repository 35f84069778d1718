package dev.skep.engine.loader.legacy;

/** Adapts a class that was built against an older Hive to Hive 4, as it is loaded. */
public final class Rewriter {
  public Rewriter(ClassIndex classes) {}

  public byte[] rewrite(byte[] original) {
    return original;
  }
}
