<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lakecache</groupId>
    <artifactId>trino-plugin-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../parent</relativePath>
  </parent>

  <artifactId>trino-plugin-476</artifactId>
  <description>The plugin for Trino 476, built against its official distribution</description>

  <properties>
    <trino.version>476</trino.version>
    <distribution>${project.basedir}/target/trino-server-${trino.version}</distribution>
  </properties>

  <dependencies>
    <!-- Only the distribution has it, which the root's profile unpacks. -->
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-delta-lake</artifactId>
      <version>${trino.version}</version>
      <scope>system</scope>
      <systemPath>${distribution}/plugin/delta-lake/io.trino_trino-delta-lake-${trino.version}.jar</systemPath>
    </dependency>
  </dependencies>
</project>
