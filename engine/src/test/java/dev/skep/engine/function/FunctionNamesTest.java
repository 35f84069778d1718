package dev.skep.engine.function;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionNamesTest {
  @ParameterizedTest
  @CsvSource({
    "a.FullNameUDF, full_name",
    "a.UDFToURLPath, to_url_path",
    "a.GenericUDAFTopK, top_k",
    "a.Outer$Sha256Udf, sha256",
    "Base64Decode, base64_decode",
    "a.UDF, udf",
    "a.Udfish, udfish"
  })
  void namesAFunctionAfterItsClass(String className, String name) {
    assertThat(FunctionNames.fromClassName(className)).isEqualTo(name);
  }
}
