<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lakecache</groupId>
    <artifactId>lakecache-root</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>testing</artifactId>
  <packaging>pom</packaging>
  <description>The sandbox, the benchmarks and the end-to-end tests</description>

  <modules>
    <module>differential</module>
    <module>storage-server</module>
    <module>trino-server</module>
    <module>trino-iceberg</module>
    <module>trino-hive</module>
    <module>trino-generators</module>
    <module>trino-exchange</module>
    <module>spark-runner</module>
    <module>harness</module>
  </modules>

  <build>
    <plugins>
      <!-- The sandbox assembles each process from its module's target/classpath. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
