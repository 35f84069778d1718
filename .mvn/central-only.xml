<!-- Hive's and Spark's POMs name other repositories. Nothing is needed from them. -->
<settings>
  <mirrors>
    <mirror>
      <id>none</id>
      <mirrorOf>*,!central</mirrorOf>
      <url>file:///nonexistent</url>
    </mirror>
  </mirrors>
</settings>
