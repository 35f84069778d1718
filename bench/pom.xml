<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>skep-bench</artifactId>
  <description>Benchmarks and comparisons with other servers.</description>

  <dependencies>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
    </dependency>
    <dependency>
      <groupId>io.trino.tpcds</groupId>
      <artifactId>tpcds</artifactId>
      <version>1.4</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <!-- Also compiles the few classes that start a scratch server, so that this module builds alone. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java</root>
                <root>${project.basedir}/../server/src/main/java</root>
                <root>${project.basedir}/../storage/src/main/java</root>
              </compileSourceRoots>
              <includes>
                <include>dev/skep/bench/**</include>
                <include>dev/skep/storage/Folders.java</include>
                <include>dev/skep/server/config/Addresses.java</include>
                <include>dev/skep/server/config/Home.java</include>
                <include>dev/skep/server/demo/ServerProcess.java</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
