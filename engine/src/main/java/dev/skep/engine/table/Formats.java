package dev.skep.engine.table;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.duckdb.Execution;
import dev.skep.engine.format.Checksums;
import dev.skep.engine.format.FileSource;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.FormatReader;
import dev.skep.engine.format.FormatWriter;
import dev.skep.engine.format.Scan;
import dev.skep.engine.format.ScanPart;
import dev.skep.engine.format.TableFile;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.format.avro.AvroDefaults;
import dev.skep.engine.format.avro.AvroReader;
import dev.skep.engine.format.avro.MapOrder;
import dev.skep.engine.format.orc.OrcReader;
import dev.skep.engine.format.orc.OrcWriter;
import dev.skep.engine.format.parquet.ParquetScan;
import dev.skep.engine.format.parquet.WrittenScan;
import dev.skep.engine.format.serde.FormatClasses;
import dev.skep.engine.format.serde.SerDeReader;
import dev.skep.engine.format.serde.SerDeWriter;
import dev.skep.engine.format.text.DelimitedReader;
import dev.skep.engine.loader.StatementCode;
import dev.skep.protocol.table.Split;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The one place that chooses the reader and the writer for a table's format. */
record Formats(
    StatementContext context, Execution execution, StatementCode code, FileSystems files) {
  Formats(StatementContext context, Execution execution, StatementCode code) {
    this(context, execution, code, new FileSystems(context));
  }

  /** The parts that read files of the scan's format. */
  List<ScanPart> read(Scan scan, List<TableFile> listed) {
    TableFormat format = scan.format();
    List<ScanPart> checks = Checksums.checkLoaded(context, execution, files, scan, listed);
    List<ScanPart> parts =
        switch (format.kind()) {
          case PARQUET -> new ParquetScan(context, execution, files, scan).parts(listed);
          case ORC -> inJava(scan, new OrcReader(files, scan), listed);
          case AVRO ->
              inHivesOrder(
                  scan,
                  inJava(
                      scan,
                      new AvroReader(
                          files, scan, new AvroDefaults(format, classes(format)).schema()),
                      listed));
          case DELIMITED_TEXT -> inJava(scan, new DelimitedReader(files, scan), listed);
          case SERDE -> inJava(scan, new SerDeReader(files, scan, classes(format)), listed);
        };
    return Stream.concat(parts.stream(), checks.stream()).toList();
  }

  /** The parts that read files which INSERT wrote to the warehouse. */
  List<ScanPart> readWritten(Scan scan, Split.Layout layout, List<TableFile> listed) {
    TableFormat format = scan.format();
    List<ScanPart> parts =
        new WrittenScan(
                context,
                execution,
                files,
                scan,
                layout,
                !listed.getFirst().partition().isEmpty(),
                position ->
                    format.isAvro() ? new AvroDefaults(format, classes(format)).of(position) : null)
            .parts(listed);
    return format.isAvro() ? inHivesOrder(scan, parts) : parts;
  }

  /** Makes a writer for each thread that asks. */
  TableFile.Step<FormatWriter> writers(TableFormat format, List<TypeInfo> types) {
    if (format.kind() == TableFormat.Kind.ORC) {
      return () -> new OrcWriter(files, format, types);
    }
    FormatClasses classes = classes(format);
    return () -> new SerDeWriter(format, classes, types);
  }

  FormatClasses classes(TableFormat format) {
    return new FormatClasses(format, files, execution.functions(), code);
  }

  private List<ScanPart> inHivesOrder(Scan scan, List<ScanPart> parts) {
    return parts.stream().map(part -> MapOrder.of(execution, scan, part)).toList();
  }

  private List<ScanPart> inJava(Scan scan, FormatReader reader, List<TableFile> listed) {
    return FileSource.parts(context, execution, scan, reader, listed);
  }
}
