package dev.skep.spark.wire;

import dev.skep.protocol.function.FunctionUse;
import dev.skep.protocol.wire.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a task has to tell besides its rows. */
public record Report(
    List<String> warnings, List<FunctionUse> profile, Message.@Nullable Failure failure) {}
