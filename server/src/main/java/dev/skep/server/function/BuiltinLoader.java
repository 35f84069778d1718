package dev.skep.server.function;

import dev.skep.model.Database;
import dev.skep.model.SkepException;
import dev.skep.protocol.function.FunctionInfo;
import dev.skep.protocol.function.Resource;
import dev.skep.server.config.Home;
import dev.skep.server.config.Installation;
import dev.skep.server.config.Settings;
import dev.skep.server.function.AddedBuiltins.Entry;
import dev.skep.server.resource.Fetcher;
import dev.skep.server.resource.SessionCode;
import dev.skep.server.session.Command;
import dev.skep.server.session.Invocation;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.worker.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes built-ins of the operator's jars: those that the settings declare, and those in the home's
 * {@code functions} folder. What fails to load is logged, and leaves the last good version in use.
 */
public final class BuiltinLoader {
  private static final Logger LOG = LoggerFactory.getLogger(BuiltinLoader.class);
  private static final Duration LIMIT = Duration.ofMinutes(2);

  /** Jars that share a class loader. */
  private record Group(List<Path> jars, boolean declared) {}

  /** The state of a group's files when they were last tried, and the last that they gave. */
  private record Loaded(List<String> stamps, List<Entry> entries) {}

  private final List<Path> declaredJars;
  private final List<String> declaredPackages;
  private final Home home;
  private final Fetcher fetcher;
  private final Workers workers;
  private final AddedBuiltins added;
  private final Map<Group, Loaded> loaded = new HashMap<>();

  BuiltinLoader(
      Settings settings,
      Home home,
      Installation installation,
      Fetcher fetcher,
      Workers workers,
      AddedBuiltins added) {
    this.declaredJars =
        settings.get(FunctionSettings.JARS).stream().map(installation.conf()::resolve).toList();
    List<String> named = settings.get(FunctionSettings.PACKAGES);
    this.declaredPackages = named.isEmpty() ? List.of(Packages.ROOT) : named;
    this.home = home;
    this.fetcher = fetcher;
    this.workers = workers;
    this.added = added;
  }

  /** Loads what is new or has changed, and forgets what has gone. */
  public synchronized void refresh(Sessions sessions) {
    try {
      List<Group> groups = groups();
      boolean removed = loaded.keySet().retainAll(groups);
      List<Group> changed = groups.stream().filter(this::hasChanged).toList();
      if (removed || !changed.isEmpty()) {
        try (Session session = sessions.openForServer()) {
          changed.forEach(group -> reload(session, group));
          added.replace(merge(groups), SessionCode.of(session, home)::file);
        }
      }
    } catch (IOException e) {
      LOG.error("Cannot load the added built-ins", e);
    }
  }

  private List<Group> groups() throws IOException {
    List<Group> groups = new ArrayList<>();
    if (!declaredJars.isEmpty()) {
      groups.add(new Group(declaredJars, /* declared= */ true));
    }
    if (Files.isDirectory(home.functions())) {
      try (Stream<Path> files = Files.list(home.functions())) {
        files
            .filter(file -> file.toString().endsWith(".jar"))
            .sorted()
            .forEach(jar -> groups.add(new Group(List.of(jar), /* declared= */ false)));
      }
    }
    return groups;
  }

  private boolean hasChanged(Group group) {
    return !(loaded.get(group) instanceof Loaded last && last.stamps().equals(stamps(group)));
  }

  private void reload(Session session, Group group) {
    // Taken first, so that a jar that is still being written is tried again.
    List<String> stamps = stamps(group);
    List<Entry> entries = new ArrayList<>();
    Command load = Command.action(Role.ADMIN, call -> entries.addAll(load(call, group)));
    try (Operation operation = session.execute("Loading built-ins", load)) {
      operation.complete(LIMIT);
      loaded.put(group, new Loaded(stamps, entries));
      LOG.info("Loaded {} built-ins from {}", entries.size(), group.jars());
    } catch (SkepException e) {
      LOG.warn("Cannot load built-ins from {}: {}", group.jars(), e.detail());
      loaded.put(group, new Loaded(stamps, entriesOf(group)));
    }
  }

  private List<Entry> load(Invocation call, Group group) {
    Packages packages = new Packages(fetcher, workers);
    List<Resource> jars = group.jars().stream().map(jar -> fetcher.fetchOwn(call, jar)).toList();
    List<FunctionInfo> found = new ArrayList<>();
    if (group.declared()) {
      declaredPackages.forEach(name -> found.addAll(packages.all(call, name, jars, jars)));
    } else {
      found.addAll(
          Packages.usable(
              packages.survey(call, Packages.ROOT, jars, jars),
              problem -> LOG.warn("Skipping a function of {}: {}", group.jars(), problem)));
    }
    return found.stream()
        .distinct()
        .map(info -> new Entry(info.named(Database.BUILTINS + "." + info.name()), jars))
        .toList();
  }

  /** The first of a name counts, and Hive's and Skep's own come before all. */
  private Map<String, Entry> merge(List<Group> groups) {
    Map<String, Entry> merged = new HashMap<>();
    for (Group group : groups) {
      for (Entry entry : entriesOf(group)) {
        String name = entry.info().name();
        if (isShipped(entry.info()) || merged.putIfAbsent(name, entry) != null) {
          LOG.warn("Skipping {} of {}: {} is taken", entry.info().className(), group.jars(), name);
        }
      }
    }
    return merged;
  }

  private boolean isShipped(FunctionInfo function) {
    return workers.builtins().stream()
        .anyMatch(info -> info.bareName().equals(function.bareName()));
  }

  private List<Entry> entriesOf(Group group) {
    return loaded.get(group) instanceof Loaded last ? last.entries() : List.of();
  }

  private static List<String> stamps(Group group) {
    return group.jars().stream().map(FileStamp::of).toList();
  }
}
