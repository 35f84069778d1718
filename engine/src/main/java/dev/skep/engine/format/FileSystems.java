package dev.skep.engine.format;

import dev.skep.engine.context.StatementContext;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.storage.FolderStore;
import dev.skep.storage.LocalStore;
import dev.skep.storage.PlainLocalFileSystem;
import dev.skep.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;

/** {@link Stores} under one statement's settings, in the terms of the readers. */
public final class FileSystems {
  private final StatementContext context;
  private final Stores stores;
  private final Set<FileSystem> opened = ConcurrentHashMap.newKeySet();

  public FileSystems(StatementContext context) {
    this.context = context;
    this.stores = new Stores(context::conf);
  }

  /** The file system that holds a location. */
  public FolderStore store(String location) throws IOException {
    if (!LocalStore.holds(location)) {
      hadoop(location);
    }
    return stores.of(location);
  }

  /** As {@link Stores#glob}. */
  public List<FolderStore.Entry> glob(String pattern) throws IOException {
    store(pattern);
    return stores.glob(pattern);
  }

  /** Whether a table on this folder would have any file. */
  public boolean holdsData(String folder) {
    return !dataFiles(folder).isEmpty();
  }

  /** The files that a table on this folder would have. */
  public List<FolderStore.Entry> dataFiles(String folder) {
    try {
      store(folder);
      return stores.dataFiles(folder, context::checkCancelled);
    } catch (IOException e) {
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "Cannot list " + folder + ": " + Failures.reason(e), e);
    }
  }

  /** The session's settings, which must not be changed. */
  public Configuration conf() {
    return context.conf();
  }

  /** A copy of the session's settings for Hadoop's input and output formats. */
  public JobConf newJob() {
    var job = new JobConf(context.conf());
    job.set("fs.file.impl", PlainLocalFileSystem.class.getName());
    job.setBoolean("fs.file.impl.disable.cache", true);
    return job;
  }

  /** A file's bytes from an offset on. */
  public InputStream open(TableFile file, long offset) throws IOException {
    return store(file.location()).open(file.location(), offset);
  }

  /** Hadoop's file system for a location, for the libraries of formats. */
  public FileSystem hadoop(String location) throws IOException {
    FileSystem remote = stores.hadoop(location);
    // Its threads must not outlive the statement.
    if (opened.add(remote)) {
      context.closeWithStatement(remote);
    }
    return remote;
  }
}
