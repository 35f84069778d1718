package dev.skep.server.resource;

import dev.skep.protocol.function.Resource;
import java.util.List;

/**
 * What one source gave a session.
 *
 * @param kind as the statement named it; a folder is added as a FILE, and held as an ARCHIVE
 * @param resources the named file, and then its dependencies
 */
record Added(Resource.Kind kind, Source source, List<Resource> resources) {}
