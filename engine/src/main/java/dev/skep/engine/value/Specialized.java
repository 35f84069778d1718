package dev.skep.engine.value;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Iterables;
import dev.skep.model.SkepException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.MethodModel;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each shape of call site its own copy of the small classes that run once per row. The JIT
 * profiles each copy apart, so it sees one callee at every step and inlines the user's method into
 * the scan's loop. Copies outlive their statement, so the next one finds them compiled.
 *
 * <p>A template has one constructor, and touches no private member of another class.
 */
public final class Specialized {
  private static final int MAX_COPIES = 4000;
  private static final Cache<List<Object>, Constructor<?>> COPIES =
      CacheBuilder.newBuilder().maximumSize(MAX_COPIES).build();

  /** Stands for a class in a key, so that the key does not keep a jar's loader alive. */
  private static final ClassValue<Object> TOKENS =
      new ClassValue<>() {
        @Override
        protected Object computeValue(Class<?> type) {
          return new Object();
        }
      };

  private static final ClassValue<byte[]> CODE =
      new ClassValue<>() {
        @Override
        protected byte[] computeValue(Class<?> template) {
          return code(template);
        }
      };

  private Specialized() {}

  /**
   * Constructs the copy of the template that belongs to the classes of the arguments.
   *
   * @param inputs what the object computes from; if none of them varies, no copy is worth making
   */
  public static <T> T create(
      Class<T> type, Class<? extends T> template, Value[] inputs, @Nullable Object... arguments) {
    if (!anyVaries(inputs)) {
      return construct(type, constructorOf(template), arguments);
    }
    List<Object> key = new ArrayList<>(List.of(template));
    for (Object part : Iterables.concat(Arrays.asList(inputs), Arrays.asList(arguments))) {
      key.add(TOKENS.get(part == null ? Void.class : part.getClass()));
    }
    return construct(
        type, COPIES.asMap().computeIfAbsent(key, _ -> copy(template, null)), arguments);
  }

  public static boolean anyVaries(Value[] inputs) {
    return !Arrays.stream(inputs).allMatch(Values.Held.class::isInstance);
  }

  /** A new copy, which gets the handle from {@link #constant}. */
  public static Constructor<?> copy(Class<?> template, @Nullable MethodHandle constant) {
    try {
      MethodHandles.Lookup beside = MethodHandles.privateLookupIn(template, MethodHandles.lookup());
      byte[] bytes = CODE.get(template);
      MethodHandles.Lookup copy =
          constant == null
              ? beside.defineHiddenClass(bytes, true)
              : beside.defineHiddenClassWithClassData(bytes, constant, true);
      return constructorOf(copy.lookupClass());
    } catch (IllegalAccessException e) {
      throw SkepException.from(e);
    }
  }

  /** The handle that a copy was made for; null in the template itself. */
  public static @Nullable MethodHandle constant(MethodHandles.Lookup own) {
    try {
      return MethodHandles.classData(own, ConstantDescs.DEFAULT_NAME, MethodHandle.class);
    } catch (IllegalAccessException e) {
      throw SkepException.from(e);
    }
  }

  public static <T> T construct(
      Class<T> type, Constructor<?> constructor, @Nullable Object... arguments) {
    try {
      return type.cast(constructor.newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw SkepException.from(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  /** A record's {@code equals} and kin are left out: they name the template, and so fit no copy. */
  private static byte[] code(Class<?> template) {
    String file = "/" + template.getName().replace('.', '/') + ".class";
    try (InputStream in = Objects.requireNonNull(template.getResourceAsStream(file))) {
      Set<String> unfit = Set.of("equals", "hashCode", "toString");
      return ClassFile.of()
          .transformClass(
              ClassFile.of().parse(in.readAllBytes()),
              ClassTransform.dropping(
                  part ->
                      part instanceof MethodModel method
                          && unfit.contains(method.methodName().stringValue())));
    } catch (IOException e) {
      throw SkepException.from(e);
    }
  }

  private static Constructor<?> constructorOf(Class<?> type) {
    Constructor<?> constructor = type.getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    return constructor;
  }
}
