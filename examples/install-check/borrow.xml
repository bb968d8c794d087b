<?xml version="1.0" encoding="UTF-8"?>
<!-- Maven settings that look in the user's local repository before downloading. -->
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
  <profiles>
    <profile>
      <id>borrow</id>
      <repositories>
        <repository>
          <id>borrowed</id>
          <url>file://${user.home}/.m2/repository</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </repository>
      </repositories>
      <pluginRepositories>
        <pluginRepository>
          <id>borrowed</id>
          <url>file://${user.home}/.m2/repository</url>
          <releases>
            <checksumPolicy>ignore</checksumPolicy>
          </releases>
        </pluginRepository>
      </pluginRepositories>
    </profile>
  </profiles>
  <activeProfiles>
    <activeProfile>borrow</activeProfile>
  </activeProfiles>
</settings>
