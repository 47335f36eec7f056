<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lakecache</groupId>
    <artifactId>testing</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>differential</artifactId>
  <description>Random tables, queries and histories, which each engine's tests compare with the stock engine</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>
</project>
