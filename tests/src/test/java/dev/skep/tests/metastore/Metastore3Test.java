package dev.skep.tests.metastore;

import org.junit.jupiter.api.Tag;

@Tag("long")
class Metastore3Test extends MetastoreSuite {
  @Override
  String version() {
    return "3.1.3";
  }
}
