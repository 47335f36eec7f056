<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lakecache</groupId>
    <artifactId>trino-plugin-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>parent</relativePath>
  </parent>

  <artifactId>trino-plugin</artifactId>
  <description>Wraps the stock connectors of Trino 483 with the caches</description>

  <properties>
    <maven.compiler.testRelease>25</maven.compiler.testRelease>
    <excludedGroups>${skipped.tag}</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-testing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.airlift</groupId>
      <artifactId>configuration-testing</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lakecache</groupId>
      <artifactId>differential</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>-Xmx6g -XX:ReservedCodeCacheSize=256M ${test.jvm.options} ${trino.jvm.options}</argLine>
        </configuration>
      </plugin>
      <!-- This module checks the sources of every version. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <configuration>
          <sourceDirectories>
            <sourceDirectory>${plugin.home}/src/main</sourceDirectory>
          </sourceDirectories>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
