package dev.skep.server.function;

import dev.skep.registry.FunctionCatalog.IfExists;
import java.util.List;

/** A parsed CREATE FUNCTIONS FROM PACKAGE statement. */
record CreatePackage(String name, List<CreateFunction.Using> using, IfExists ifExists) {}
