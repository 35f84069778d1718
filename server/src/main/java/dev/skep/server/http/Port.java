package dev.skep.server.http;

import dev.skep.server.auth.Tls;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;

/**
 * Where and how to listen.
 *
 * @param option the command line's option that chooses the number
 * @param stallTimeout the longest pause within a request or its reply
 */
public record Port(
    String option, InetAddress address, int number, Optional<Tls> tls, Duration stallTimeout) {}
