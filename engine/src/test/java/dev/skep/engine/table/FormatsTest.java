package dev.skep.engine.table;

import org.junit.jupiter.api.Nested;

class FormatsTest {
  @Nested
  class Warehouse extends FormatContract.WithPositions {
    Warehouse() {
      super("textfile", true);
    }
  }

  @Nested
  class Parquet extends FormatContract.WithPositions {
    Parquet() {
      super("parquet", false);
    }
  }

  @Nested
  class Orc extends FormatContract.WithPositions {
    Orc() {
      super("orc", false, "orc.row.index.stride", "1000");
    }
  }

  @Nested
  class Avro extends FormatContract {
    Avro() {
      super("avro", false);
    }
  }

  @Nested
  class Text extends FormatContract {
    Text() {
      super("textfile", false);
    }
  }

  @Nested
  class Json extends FormatContract {
    Json() {
      super("jsonfile", false);
    }
  }

  @Nested
  class SequenceFile extends FormatContract {
    SequenceFile() {
      super("sequencefile", false);
    }
  }
}
