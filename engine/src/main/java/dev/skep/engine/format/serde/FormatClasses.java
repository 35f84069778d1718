package dev.skep.engine.format.serde;

import dev.skep.engine.format.Failures;
import dev.skep.engine.format.FileSystems;
import dev.skep.engine.format.TableFormat;
import dev.skep.engine.function.Functions;
import dev.skep.engine.function.call.Boundary;
import dev.skep.engine.loader.StatementCode;
import dev.skep.engine.loader.legacy.LegacyInspectors;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.model.TableColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.io.HiveFileFormatUtils;
import org.apache.hadoop.hive.ql.io.HiveOutputFormat;
import org.apache.hadoop.hive.serde2.AbstractSerDe;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Loads and runs a table's SerDe, input format and output format, any of which may be a user's. */
public final class FormatClasses {
  private final TableFormat format;
  private final FileSystems files;
  private final Functions functions;
  private final StatementCode code;
  private final Class<? extends AbstractSerDe> serDeClass;
  private volatile @Nullable Boundary boundary;
  private @Nullable JobConf job;

  /** Work that calls the format's classes. */
  public interface Step<T> {
    T run() throws IOException, SerDeException;
  }

  public FormatClasses(
      TableFormat format, FileSystems files, Functions functions, StatementCode code) {
    this.format = format;
    this.files = files;
    this.functions = functions;
    this.code = code;
    this.serDeClass = load(format.serde(), AbstractSerDe.class);
  }

  /** The columns that the SerDe says it has. */
  public List<TableColumn> columns() {
    List<TableColumn> columns = new ArrayList<>();
    try {
      for (StructField field :
          call(() -> inspector(newSerDe(format.properties())).getAllStructFieldRefs())) {
        String name = field.getFieldName().toLowerCase(Locale.ROOT);
        String comment =
            format.columns().stream()
                .filter(declared -> declared.name().equals(name))
                .map(TableColumn::comment)
                .findFirst()
                .orElse(Objects.requireNonNullElse(field.getFieldComment(), ""));
        columns.add(new TableColumn(name, field.getFieldObjectInspector().getTypeName(), comment));
      }
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION,
          "The SerDe %s does not accept %s: %s"
              .formatted(format.serde(), format.name(), Failures.reason(e)),
          e);
    }
    return columns;
  }

  /** Runs a step: within the boundary around user code, if any of the classes is a user's. */
  public <T> T call(Step<T> step) throws IOException {
    Boundary around = boundary;
    if (around != null) {
      return around.call(step::run);
    }
    try {
      return step.run();
    } catch (SkepException e) {
      throw e;
    } catch (SerDeException | RuntimeException e) {
      throw new IOException(e);
    }
  }

  /** The session's settings under the table's properties, which the classes may change. */
  public synchronized JobConf job() {
    if (job == null) {
      job = files.newJob();
      Properties properties = format.properties();
      for (String key : properties.stringPropertyNames()) {
        job.set(key, properties.getProperty(key));
      }
      // Otherwise Hive's input formats look for a query plan.
      job.setBoolean("hive.vectorized.execution.enabled", false);
      if (boundary != null) {
        job.setClassLoader(code.sessionLoader());
      }
    }
    return job;
  }

  /** Call this within {@link #call}. The SerDe may add to the properties. */
  public AbstractSerDe newSerDe(Properties properties) throws SerDeException {
    // Hive's own text SerDes only read their settings, and a copy takes a millisecond.
    Configuration conf = format.isText() && boundary == null ? files.conf() : job();
    try {
      AbstractSerDe serDe = serDeClass.getDeclaredConstructor().newInstance();
      serDe.initialize(conf, properties, null);
      return serDe;
    } catch (ReflectiveOperationException e) {
      throw new SerDeException(e);
    }
  }

  public StructObjectInspector inspector(AbstractSerDe serDe) throws SerDeException {
    ObjectInspector inspector = serDe.getObjectInspector();
    return (StructObjectInspector)
        (boundary == null ? inspector : LegacyInspectors.tolerant(inspector));
  }

  /** An instance of a further class that the format names, such as a script's record reader. */
  public <T> T newInstance(String className, Class<T> kind) throws IOException {
    Class<? extends T> type = load(className, kind);
    return call(() -> ReflectionUtils.newInstance(type, null));
  }

  InputFormat<?, ?> newInputFormat() throws IOException {
    Class<?> type = load(format.storage().inputFormat(), InputFormat.class);
    return call(() -> (InputFormat<?, ?>) ReflectionUtils.newInstance(type, job()));
  }

  HiveOutputFormat<?, ?> newOutputFormat() throws IOException {
    Class<?> declared = load(format.storage().outputFormat(), OutputFormat.class);
    Class<?> type = HiveFileFormatUtils.getOutputFormatSubstitute(declared);
    if (!HiveOutputFormat.class.isAssignableFrom(type)) {
      throw new SkepException(
          ErrorCode.UNSUPPORTED,
          "writing with " + type.getName() + ", which does not implement HiveOutputFormat");
    }
    return call(() -> (HiveOutputFormat<?, ?>) ReflectionUtils.newInstance(type, job()));
  }

  private <T> Class<? extends T> load(String name, Class<T> kind) {
    ClassLoader own = FormatClasses.class.getClassLoader();
    boolean isHadoops =
        name.startsWith("org.apache.hadoop.")
            && own.getResource(name.replace('.', '/') + ".class") != null;
    Class<?> type;
    try {
      type = Class.forName(name, false, isHadoops ? own : code.sessionLoader());
    } catch (ClassNotFoundException e) {
      throw unusable(name, "was not found. Check its name, and add its jar with ADD JAR", e);
    } catch (LinkageError e) {
      throw unusable(name, "cannot be loaded: " + Failures.reason(e), e);
    }
    if (!kind.isAssignableFrom(type)) {
      throw unusable(name, "is no " + kind.getName(), null);
    }
    if (!isHadoops && boundary == null) {
      boundary = functions.boundary(type.getSimpleName(), type);
    }
    return type.asSubclass(kind);
  }

  private SkepException unusable(String name, String problem, @Nullable Throwable cause) {
    return new SkepException(
        ErrorCode.INVALID_OPERATION,
        "The class %s of %s %s".formatted(name, format.name(), problem),
        cause);
  }
}
