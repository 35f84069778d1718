package dev.skep.server.shell;

/** How the shell prints rows. */
enum Format {
  TABLE,
  CSV,
  TSV,
  JSON
}
