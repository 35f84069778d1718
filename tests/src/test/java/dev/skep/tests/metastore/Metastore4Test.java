package dev.skep.tests.metastore;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Metastore4Test extends MetastoreSuite {
  @Override
  String version() {
    return "4.0.1";
  }

  @Test
  @Tag("long")
  void anOutageCostsLittle() throws Exception {
    anOutageCostsOnlyTheStatementsThatNeedIt();
  }
}
