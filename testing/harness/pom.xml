<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lakecache</groupId>
    <artifactId>testing</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>harness</artifactId>
  <description>The sandbox, bench and demo commands, and the tests of the packaged jars</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <excludedGroups>trino-476</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.trino</groupId>
      <artifactId>trino-jdbc</artifactId>
      <version>${trino.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.22.1</version>
    </dependency>
    <dependency>
      <groupId>io.lakecache</groupId>
      <artifactId>cache-common</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The queries of TPC-H and TPC-DS. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>queries</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifact>org.apache.spark:spark-sql_2.13:${spark.version}:jar:tests</artifact>
              <includes>tpch/*.sql,tpcds/*.sql</includes>
              <outputDirectory>${project.build.outputDirectory}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <systemPropertyVariables>
                <lakecache.root>${maven.multiModuleProjectDirectory}</lakecache.root>
                <lakecache.spark.java>${spark.java.home}</lakecache.spark.java>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>trino-476</id>
      <properties>
        <excludedGroups />
      </properties>
      <!-- Only to be built first. -->
      <dependencies>
        <dependency>
          <groupId>io.lakecache</groupId>
          <artifactId>trino-plugin-476</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>io.lakecache</groupId>
          <artifactId>delta-standalone-writer</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
