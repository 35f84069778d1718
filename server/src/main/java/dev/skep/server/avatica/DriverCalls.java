package dev.skep.server.avatica;

import dev.skep.jdbc.wire.Call;
import dev.skep.jdbc.wire.DriverReply;
import dev.skep.jdbc.wire.DriverRequest;
import dev.skep.jdbc.wire.Listing;
import dev.skep.model.ErrorCode;
import dev.skep.model.SkepException;
import dev.skep.server.config.Installation;
import dev.skep.server.resource.ResourceSettings;
import dev.skep.server.resource.Uploads;
import dev.skep.server.session.Operation;
import dev.skep.server.session.Role;
import dev.skep.server.session.Session;
import dev.skep.server.syntax.Parameter;
import dev.skep.server.syntax.Parameters;
import dev.skep.server.syntax.Tokens;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers Skep's own driver, whose rows travel as the batches that the worker made. */
final class DriverCalls {
  private final Listings listings;
  private final Uploads uploads;
  private final long maxUploadBytes;

  DriverCalls(Listings listings, Uploads uploads, long maxUploadBytes) {
    this.uploads = uploads;
    this.maxUploadBytes = maxUploadBytes;
    this.listings = listings;
  }

  /** Fills in the reply; what it has by the time of a failure is sent with that. */
  void answer(Caller caller, DriverRequest request, InputStream rest, DriverReply reply) {
    if (request.call == Call.CLOSE) {
      caller.close(request.connectionId);
      return;
    }
    Client client =
        request.call == Call.OPEN ? open(caller, request) : caller.client(request.connectionId);
    Session session = client.session();
    int id = request.statementId;
    switch (request.call) {
      case OPEN -> reply.serverVersion = Installation.VERSION;
      case CLOSE, PING -> {}
      case EXECUTE -> client.adopt(id, execute(session, request), request.maxRows);
      case DESCRIBE -> client.adopt(id, session.describe(text(request, 0)), 0);
      case COUNT_PARAMETERS -> reply.parameterCount = Parameters.count(text(request, 0));
      case OFFER_UPLOAD -> offerUpload(session, request);
      case UPLOAD -> uploads.receive(session, uploadedPath(request), rest);
      case LIST -> client.adopt(id, list(session, request), 0);
      case FETCH -> client.results(id);
      case CANCEL -> client.find(id).ifPresent(results -> results.operation().cancel());
      case RELEASE -> client.release(id);
    }
    if (request.call != Call.CANCEL) {
      client.find(id).ifPresent(results -> report(caller, client, id, results, reply));
    }
    reply.database = session.database();
  }

  private void offerUpload(Session session, DriverRequest request) {
    session.user().require(Role.DEVELOPER, "UPLOAD");
    if (request.values.getLast() instanceof Long size && size > maxUploadBytes) {
      throw new SkepException(
          ErrorCode.LIMIT_EXCEEDED,
          "Cannot upload %s: it has %d bytes, and %s is %d"
              .formatted(
                  uploadedPath(request), size, ResourceSettings.MAX_SIZE.name(), maxUploadBytes));
    }
  }

  /** The quoted text after UPLOAD and its kind. */
  private static String uploadedPath(DriverRequest request) {
    Tokens tokens = new Tokens(text(request, 0));
    tokens.expect("UPLOAD");
    tokens.identifier();
    return tokens.string();
  }

  private static Client open(Caller caller, DriverRequest request) {
    Map<String, String> properties = new HashMap<>();
    for (int name = 1; name < request.values.size(); name += 2) {
      properties.put(text(request, name), text(request, name + 1));
    }
    return caller.open(request.connectionId, text(request, 0), properties);
  }

  private static Operation execute(Session session, DriverRequest request) {
    return session.execute(
        text(request, 0),
        request.values.stream().skip(1).map(Parameter::new).toList(),
        Duration.ofSeconds(Math.max(0, request.timeoutSeconds)));
  }

  private Operation list(Session session, DriverRequest request) {
    List<@Nullable String> arguments = new ArrayList<>();
    request.values.stream().skip(1).forEach(value -> arguments.add(Objects.toString(value, null)));
    return listings.start(session, Listing.valueOf(text(request, 0)), arguments);
  }

  private static void report(
      Caller caller, Client client, int id, Results results, DriverReply reply) {
    boolean goesOn = false;
    try {
      reply.ready = results.awaitReady();
      if (reply.ready) {
        reply.columns = results.takeColumns();
        reply.batches =
            results.take(Long.MAX_VALUE).stream().map(whole -> whole.batch().bytes()).toList();
        reply.done = results.isDone();
        reply.updateCount = results.operation().updateCount();
      }
      if (!reply.done && reply.batches.isEmpty()) {
        caller.checkStillThere();
        caller.expectBack();
      }
      goesOn = !reply.done;
    } finally {
      reply.progress = results.operation().progress();
      reply.warnings = results.takeWarnings();
      reply.log = results.takeLog();
      if (!goesOn) {
        client.release(id);
      }
    }
  }

  private static String text(DriverRequest request, int index) {
    if (index < request.values.size() && request.values.get(index) instanceof String text) {
      return text;
    }
    throw new SkepException(ErrorCode.INVALID_OPERATION, "Malformed " + request.call + " request");
  }
}
