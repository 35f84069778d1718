package dev.skep.server.hive2;

import static java.util.Objects.requireNonNull;

import dev.skep.server.auth.Audit;
import dev.skep.server.session.Session;
import dev.skep.server.session.Sessions;
import dev.skep.server.session.User;
import java.util.HashMap;
import java.util.Map;
import org.apache.hive.service.rpc.thrift.TCloseSessionReq;
import org.apache.hive.service.rpc.thrift.TCloseSessionResp;
import org.apache.hive.service.rpc.thrift.TGetInfoReq;
import org.apache.hive.service.rpc.thrift.TGetInfoResp;
import org.apache.hive.service.rpc.thrift.TGetInfoValue;
import org.apache.hive.service.rpc.thrift.TOpenSessionReq;
import org.apache.hive.service.rpc.thrift.TOpenSessionResp;
import org.apache.hive.service.rpc.thrift.TProtocolVersion;
import org.apache.hive.service.rpc.thrift.TSessionHandle;
import org.apache.hive.service.rpc.thrift.TSetClientInfoReq;
import org.apache.hive.service.rpc.thrift.TSetClientInfoResp;
import org.apache.hive.service.rpc.thrift.TStatus;
import org.jspecify.annotations.Nullable;

/** The methods that open, close and describe a session. */
final class SessionMethods {
  private static final TProtocolVersion NEWEST = TProtocolVersion.HIVE_CLI_SERVICE_PROTOCOL_V11;
  private static final String FETCH_SIZE = "hive.server2.thrift.resultset.default.fetch.size";
  private static final String PROXY_USER = "hive.server2.proxy.user";
  private static final String HIVEVAR = "set:hivevar:";

  private final Sessions sessions;
  private final Audit audit;

  SessionMethods(Sessions sessions, Audit audit) {
    this.sessions = sessions;
    this.audit = audit;
  }

  void addTo(Methods methods) {
    methods.add(
        "OpenSession", OpenRequest::new, this::open, status -> opened(status, NEWEST, Map.of()));
    methods.add(
        "CloseSession",
        TCloseSessionReq::new,
        (caller, request) -> {
          find(caller, request.getSessionHandle()).close();
          return new TCloseSessionResp(Statuses.success());
        });
    methods.add(
        "GetInfo",
        TGetInfoReq::new,
        (caller, request) ->
            new TGetInfoResp(
                Statuses.success(),
                ServerInfo.of(
                    requireNonNull(request.getInfoType()),
                    find(caller, request.getSessionHandle()))),
        status -> new TGetInfoResp(status, TGetInfoValue.stringValue("")));
    // Hive uses the client's name only to choose a workload pool, and there are none here.
    methods.add(
        "SetClientInfo",
        TSetClientInfoReq::new,
        (caller, request) -> {
          find(caller, request.getSessionHandle()).touch();
          return new TSetClientInfoResp(Statuses.success());
        });
  }

  private Session find(Caller caller, @Nullable TSessionHandle handle) {
    return caller.session(Handles.sessionId(handle), sessions);
  }

  private TOpenSessionResp open(Caller caller, TOpenSessionReq request) {
    User user = caller.userOpening(request.getUsername(), request.getPassword());
    Map<String, String> settings = new HashMap<>();
    Map<String, String> hivevars = new HashMap<>();
    if (request.isSetConfiguration()) {
      request
          .getConfiguration()
          .forEach(
              (key, value) -> {
                if (key.startsWith(HIVEVAR)) {
                  hivevars.put(key.substring(HIVEVAR.length()), value);
                } else {
                  settings.put(key.replaceFirst("^set:(hiveconf:)?", ""), value);
                }
              });
    }
    String database = settings.remove("use:database");
    String proxied = settings.remove(PROXY_USER);
    if (proxied != null && !proxied.equals(user.name())) {
      user = caller.actAs(user, proxied);
    }
    Session session = sessions.open(user, database == null ? "" : database, settings, hivevars);
    caller.own(session);
    TProtocolVersion version = requireNonNull(request.getClient_protocol());
    ThriftSession.attach(session, version);
    audit.login(session, caller.peer(), "hive2");

    String fetchSize = session.settings().get(FETCH_SIZE, "");
    if (!fetchSize.matches("[1-9]\\d{0,8}")) {
      fetchSize = Integer.toString(ThriftOperation.DEFAULT_FETCH_SIZE);
    }
    var reply = opened(Statuses.success(), version, Map.of(FETCH_SIZE, fetchSize));
    reply.setSessionHandle(Handles.of(session));
    return reply;
  }

  private static TOpenSessionResp opened(
      TStatus status, TProtocolVersion version, Map<String, String> configuration) {
    var reply = new TOpenSessionResp(status, version);
    reply.setConfiguration(configuration);
    return reply;
  }

  /** Takes a version that is too new to have a name for the newest that is known. */
  @SuppressWarnings("serial") // Only ever read by Thrift.
  private static final class OpenRequest extends TOpenSessionReq {
    @Override
    public void validate() {
      if (!isSetClient_protocol()) {
        setClient_protocol(NEWEST);
      }
    }
  }
}
