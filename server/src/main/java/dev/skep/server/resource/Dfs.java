package dev.skep.server.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.session.Invocation;
import dev.skep.storage.FolderStore;
import dev.skep.storage.FolderStore.Entry;
import dev.skep.storage.LocalStore;
import dev.skep.storage.PathPolicy;
import dev.skep.storage.PathPolicy.Use;
import dev.skep.storage.Stores;
import dev.skep.storage.Uris;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.fs.permission.ChmodParser;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/**
 * One command of Hadoop's shell. Hadoop's own classes for these would pass the path policy by, so
 * they are made of the storage API's calls.
 */
final class Dfs {
  private static final int MAX_OUTPUT = 16 << 20;
  private static final String KNOWN =
      "-ls, -du, -count, -cat, -text, -test, -mkdir, -touchz, -cp, -put, -get, -mv, -rm, -rmdir and -chmod";

  private interface Step {
    void on(Entry entry) throws IOException;
  }

  private final FileAccess files;
  private final Invocation call;
  private final Stores stores;
  private final String command;
  private final List<String> options;
  private final List<String> names;
  private final List<String> lines = new ArrayList<>();
  private int printed;

  Dfs(FileAccess files, Invocation call, List<String> words) {
    this.files = files;
    this.call = call;
    this.stores = files.of(call);
    this.command = words.isEmpty() ? "without a command" : words.getFirst();
    this.options = words.stream().skip(1).takeWhile(word -> word.startsWith("-")).toList();
    this.names = words.stream().skip(1L + options.size()).toList();
  }

  /** The lines of its output. */
  List<String> run() {
    try {
      switch (command) {
        case "-ls", "-lsr" -> each(takes(1, "-R", "-d", "-h", "-C"), this::list);
        case "-du", "-dus" -> each(takes(1, "-s", "-h"), this::usage);
        case "-count" -> each(takes(1, "-h"), this::count);
        case "-cat", "-text" -> each(takes(1), this::show);
        case "-test" -> each(takes(1, "-e", "-d", "-f", "-s", "-z"), this::test);
        case "-mkdir" -> makeFolders(takes(1, "-p"));
        case "-touchz" -> touch(takes(1));
        case "-cp", "-put", "-copyFromLocal", "-get", "-copyToLocal" -> transfer(takes(2, "-f"));
        case "-mv", "-moveFromLocal" -> transfer(takes(2));
        case "-rm", "-rmr" -> remove(takes(1, "-r", "-R", "-f", "-skipTrash"));
        case "-rmdir" -> each(takes(1), this::removeEmpty);
        case "-chmod" -> chmod(takes(2, "-R"));
        default ->
            throw new SkepException(
                ErrorCode.UNSUPPORTED, "dfs " + command + ". Skep has " + KNOWN);
      }
      return lines;
    } catch (IOException | IllegalArgumentException e) {
      String reason =
          switch (e) {
            case NoSuchFileException _ -> ": No such file or directory";
            case FileAlreadyExistsException _ -> ": File exists";
            case AccessDeniedException _ -> ": Permission denied";
            default -> "";
          };
      throw new SkepException(
          ErrorCode.INVALID_OPERATION, "dfs " + command + " failed: " + e.getMessage() + reason, e);
    }
  }

  /** The arguments, if there are at least so many and each option is one of these. */
  private List<String> takes(int least, String... known) throws IOException {
    for (String option : options) {
      if (!Set.of(known).contains(option)) {
        throw new SkepException(
            ErrorCode.UNSUPPORTED, "the option " + option + " of dfs " + command);
      }
    }
    if (names.size() < least) {
      throw new IOException("it needs at least " + least + (least == 1 ? " path" : " arguments"));
    }
    return names;
  }

  private void list(Entry entry) throws IOException {
    boolean recursive = options.contains("-R") || command.equals("-lsr");
    if (!isFolder(entry) || options.contains("-d")) {
      describe(entry);
      return;
    }
    List<Entry> children = children(entry);
    if (!recursive && !options.contains("-C") && !children.isEmpty()) {
      print("Found " + children.size() + " items");
    }
    for (Entry child : children) {
      if (recursive) {
        walk(child, this::describe);
      } else {
        describe(child);
      }
    }
  }

  private void describe(Entry entry) throws IOException {
    if (options.contains("-C")) {
      print(entry.location());
      return;
    }
    var status = store(entry).status(entry.uri());
    print(
        "%s%s %3s %s %s %10s %tF %<tR %s"
            .formatted(
                isFolder(entry) ? "d" : "-",
                status.getPermission(),
                isFolder(entry) ? "-" : status.getReplication(),
                status.getOwner(),
                status.getGroup(),
                size(isFolder(entry) ? 0 : entry.size()),
                Instant.ofEpochMilli(entry.modified()).atZone(ZoneId.systemDefault()),
                entry.location()));
  }

  private void usage(Entry entry) throws IOException {
    boolean whole = !isFolder(entry) || options.contains("-s") || command.equals("-dus");
    for (Entry part : whole ? List.of(entry) : children(entry)) {
      print(size(new Totals(part).bytes) + "  " + part.location());
    }
  }

  private void count(Entry entry) throws IOException {
    var totals = new Totals(entry);
    print(
        "%12d %12d %18s %s"
            .formatted(totals.folders, totals.plain, size(totals.bytes), entry.location()));
  }

  private final class Totals {
    long folders;
    long plain;
    long bytes;

    Totals(Entry root) throws IOException {
      walk(
          root,
          entry -> {
            folders += isFolder(entry) ? 1 : 0;
            plain += isFolder(entry) ? 0 : 1;
            bytes += isFolder(entry) ? 0 : entry.size();
          });
    }
  }

  private void show(Entry entry) throws IOException {
    try (InputStream stored = store(entry).open(entry.uri(), 0);
        InputStream in =
            command.equals("-text") && entry.name().endsWith(".gz")
                ? new GZIPInputStream(stored)
                : stored) {
      String text = new String(in.readNBytes(MAX_OUTPUT + 1), UTF_8);
      spend(text.getBytes(UTF_8).length);
      text.lines().forEach(lines::add);
    }
  }

  private void test(Entry entry) throws IOException {
    for (String option : options) {
      boolean holds =
          switch (option) {
            case "-d" -> isFolder(entry);
            case "-f" -> !isFolder(entry);
            case "-s" -> entry.size() > 0;
            case "-z" -> entry.size() == 0;
            default -> true;
          };
      if (!holds) {
        throw new IOException(option + " does not hold for " + entry.location());
      }
    }
  }

  private void makeFolders(List<String> folders) throws IOException {
    for (String name : folders) {
      String uri = resolve(name, false);
      if (!options.contains("-p")) {
        requireFree(uri);
      }
      stores.of(uri).makeFolder(uri);
    }
  }

  private void touch(List<String> empty) throws IOException {
    for (String name : empty) {
      String uri = resolve(name, false);
      Optional<Entry> found = stores.of(uri).follow(uri);
      if (found.isEmpty()) {
        requireFree(uri);
        stores.of(uri).create(uri).close();
      } else if (isFolder(found.get()) || found.get().size() > 0) {
        throw new IOException(Uris.shown(uri) + ": Not a zero-length file");
      }
    }
  }

  /** Copies or moves all but the last path to the last, or into it if it is a folder. */
  private void transfer(List<String> paths) throws IOException {
    boolean moves = command.equals("-mv") || command.equals("-moveFromLocal");
    List<Entry> sources = new ArrayList<>();
    for (String name : paths.subList(0, paths.size() - 1)) {
      sources.addAll(matches(name, command.equals("-put") || command.endsWith("FromLocal")));
    }
    String target = resolve(paths.getLast(), command.equals("-get") || command.endsWith("ToLocal"));
    boolean into = stores.of(target).follow(target).filter(Dfs::isFolder).isPresent();
    if (!into && sources.size() > 1) {
      throw new IOException(Uris.shown(target) + ": Is not a directory");
    }
    for (Entry source : sources) {
      String to = into ? Uris.child(target, source.name()) : target;
      files.policy().check(source.uri(), moves ? Use.OVERWRITE : Use.READ_ALL);
      if (Uris.isWithin(real(to), real(source.uri()))) {
        throw new IOException("cannot put " + source.location() + " onto or into itself");
      }
      if (!options.contains("-f")) {
        requireFree(to);
      }
      if (command.equals("-mv")) {
        if (!Uris.root(source.uri()).equals(Uris.root(to))) {
          throw new IOException(source.location() + ": Does not match target filesystem");
        }
        store(source).move(source.uri(), to);
      } else {
        walk(source, entry -> copy(entry, to + entry.uri().substring(source.uri().length())));
        if (moves) {
          store(source).delete(source.uri());
        }
      }
    }
  }

  /** Under a hidden name first, so that no table reads half of a file. */
  private void copy(Entry source, String to) throws IOException {
    FolderStore target = stores.of(to);
    if (isFolder(source)) {
      target.makeFolder(to);
      return;
    }
    if (target.find(to).filter(Dfs::isFolder).isPresent()) {
      throw new IOException(Uris.shown(to) + ": Is a directory");
    }
    String draft = Uris.child(Uris.parent(to), "._COPYING_" + UUID.randomUUID());
    try {
      try (InputStream in = store(source).open(source.uri(), 0);
          OutputStream out = target.create(draft)) {
        byte[] buffer = new byte[1 << 16];
        for (int count; (count = in.read(buffer)) >= 0; call.checkCancelled()) {
          out.write(buffer, 0, count);
        }
      }
      target.sync(draft);
      target.delete(to);
      target.move(draft, to);
    } finally {
      target.delete(draft);
    }
  }

  private void remove(List<String> paths) throws IOException {
    boolean recursive = command.equals("-rmr") || options.contains("-r") || options.contains("-R");
    for (String name : paths) {
      String pattern = resolve(name, false);
      for (Entry entry : options.contains("-f") ? stores.glob(pattern) : matches(name, false)) {
        if (isFolder(entry) && !recursive) {
          throw new IOException(entry.location() + ": Is a directory");
        }
        if (!options.contains("-skipTrash") && moveToTrash(entry)) {
          print("Moved " + entry.location() + " to the trash");
        } else {
          store(entry).delete(entry.uri());
          print("Deleted " + entry.location());
        }
      }
    }
  }

  /** False unless it is on a remote file system that keeps a trash. */
  private boolean moveToTrash(Entry entry) throws IOException {
    String uri = files.policy().check(entry.uri(), Use.OVERWRITE);
    if (LocalStore.holds(uri)) {
      return false;
    }
    FileSystem system = stores.hadoop(uri);
    return Trash.moveToAppropriateTrash(system, Uris.hadoopPath(uri), system.getConf());
  }

  private void removeEmpty(Entry entry) throws IOException {
    if (!isFolder(entry) || !children(entry).isEmpty()) {
      throw new IOException(entry.location() + ": Is not an empty directory");
    }
    store(entry).deleteIfEmpty(entry.uri());
  }

  private void chmod(List<String> arguments) throws IOException {
    var mode = new ChmodParser(arguments.getFirst());
    Step change =
        entry ->
            store(entry)
                .setMode(entry.uri(), mode.applyNewPermission(store(entry).status(entry.uri())));
    each(
        arguments.subList(1, arguments.size()),
        options.contains("-R") ? entry -> walk(entry, change) : change);
  }

  private void each(List<String> patterns, Step step) throws IOException {
    for (String pattern : patterns) {
      for (Entry entry : matches(pattern, false)) {
        step.on(entry);
      }
    }
  }

  /** Parents come first. A link inside a folder is not entered. */
  private void walk(Entry entry, Step step) throws IOException {
    step.on(entry);
    if (isFolder(entry)) {
      for (Entry child : children(entry)) {
        walk(child, step);
      }
    }
  }

  private List<Entry> children(Entry folder) throws IOException {
    call.checkCancelled();
    return store(folder).list(folder.uri()).stream()
        .sorted(Comparator.comparing(Entry::uri))
        .toList();
  }

  private List<Entry> matches(String name, boolean local) throws IOException {
    List<Entry> found = stores.glob(resolve(name, local));
    if (found.isEmpty()) {
      throw new NoSuchFileException(name);
    }
    return found;
  }

  private void requireFree(String uri) throws IOException {
    if (stores.of(uri).find(uri).isPresent()) {
      throw new FileAlreadyExistsException(Uris.shown(uri));
    }
    if (stores.of(uri).follow(Uris.parent(uri)).isEmpty()) {
      throw new NoSuchFileException(Uris.shown(Uris.parent(uri)));
    }
  }

  private String resolve(String name, boolean local) {
    return files.policy().check(local ? name : files.qualified(call, name), Use.READ);
  }

  private static String real(String uri) {
    return LocalStore.holds(uri)
        ? PathPolicy.real(LocalStore.path(uri)).toString()
        : Uris.plain(uri);
  }

  private FolderStore store(Entry entry) {
    return stores.of(entry.uri());
  }

  private String size(long bytes) {
    return options.contains("-h")
        ? TraditionalBinaryPrefix.long2String(bytes, "", 1)
        : String.valueOf(bytes);
  }

  private void print(String line) {
    spend(line.length());
    lines.add(line);
  }

  private void spend(int bytes) {
    printed += bytes;
    if (printed > MAX_OUTPUT) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED, "dfs prints at most 16 MiB. Read larger files through a table");
    }
  }

  private static boolean isFolder(Entry entry) {
    return entry.type() == FolderStore.Type.FOLDER;
  }
}
