package dev.skep.engine.loader;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;

class TextCallsTest {
  private static final String[] PIECES = {"a", "word ", "ß", "€", "😀", "\ud83d", "\ude00", "\0"};

  /** Encodes in each way that a user's class can. */
  static class Encoder extends Text implements Function<String, List<Text>> {
    private final Text reused = new Text();

    Encoder(String first) {
      super(first);
    }

    @Override
    public void set(String value) {
      super.set(value + "!");
    }

    @Override
    public List<Text> apply(String value) {
      reused.set(value);
      // A branch between `new` and the constructor puts the unfinished object in a stack map.
      Text made = new Text(value.isEmpty() ? "none" : value);
      Text overriding = this;
      overriding.set(value);
      return List.of(reused, made, overriding);
    }
  }

  @Test
  void leavesEachTextAsHadoopDoes() throws Exception {
    Encoder plain = new Encoder("first");
    Object redirected = redirected().getDeclaredConstructor(String.class).newInstance("first");
    assertThat(redirected).hasToString("first!");
    Random random = new Random(1);
    for (int run = 0; run < 3000; run++) {
      StringBuilder value = new StringBuilder();
      random
          .ints(random.nextInt(30), 0, 1 + random.nextInt(PIECES.length))
          .forEach(i -> value.append(PIECES[i]));
      @SuppressWarnings("unchecked")
      List<Text> actual = ((Function<String, List<Text>>) redirected).apply(value.toString());
      assertThat(actual)
          .zipSatisfy(
              plain.apply(value.toString()),
              (text, expected) -> {
                assertThat(text.getBytes()).isEqualTo(expected.getBytes());
                assertThat(text.getLength()).isEqualTo(expected.getLength());
                assertThat(text.getTextLength()).isEqualTo(expected.getTextLength());
              });
    }
  }

  private static Class<?> redirected() throws Exception {
    try (InputStream file = Encoder.class.getResourceAsStream("TextCallsTest$Encoder.class")) {
      byte[] original = file.readAllBytes();
      byte[] edited = TextCalls.redirect(original);
      assertThat(edited).isNotEqualTo(original);
      return MethodHandles.lookup().defineHiddenClass(edited, true).lookupClass();
    }
  }
}
