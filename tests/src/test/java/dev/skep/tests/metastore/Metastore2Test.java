package dev.skep.tests.metastore;

import org.junit.jupiter.api.Tag;

@Tag("long")
class Metastore2Test extends MetastoreSuite {
  @Override
  String version() {
    return "2.3.9";
  }
}
