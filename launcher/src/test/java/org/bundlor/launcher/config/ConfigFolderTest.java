package org.bundlor.launcher.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.bundlor.api.BundlorException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConfigFolderTest {
  private static final List<Attribute> SETTINGS =
      List.of(
          new Attribute("cacheMiB", "Integer", false, "0", "", "", ""),
          Attribute.ofType("enabled", "Boolean"),
          Attribute.ofType("paths", "String[]"));

  @TempDir Path folder;

  static Stream<Arguments> sameSettings() {
    return Stream.of(
        arguments(".cfg", "cacheMiB=64\nenabled=true\npaths=/a,/ü\n"),
        arguments(".cfg", "cacheMiB\u00A0= 64\nenabled=\u00A0true\npaths=/a,\u00A0/ü\n"),
        arguments(".CFG", "# note\n\n  CACHEMIB : 64\t\nEnabled = Yes \npaths = /a , \\\n /ü,"),
        arguments(".config", "cacheMiB=I\"64\"\nenabled=B\"true\"\npaths=[\"/a\",\"/ü\"]\n"),
        arguments(
            ".config",
            "# note\n\ncachemib = \"64\"\n\n# more\nenabled=\"TRUE\"\npaths=[ \\\n  \"/a\", \\\n  \"/ü\", \\\n  ]"),
        arguments(
            ".cfg.json", "{\"cacheMiB\": 64, \"enabled\": true, \"paths\": [\"/a\", \"/ü\"]}"),
        arguments(
            ".Cfg.Json",
            "// note\n{\n\"cacheMiB:Integer\": \"64\",\n\"ENABLED\": \"True\",\n\"paths\": [\"/a\", \" /ü\"],\n}\n\n"));
  }

  @ParameterizedTest
  @MethodSource("sameSettings")
  void everySpellingGivesTheSameSettings(String suffix, String text) throws IOException {
    for (String saved :
        List.of(text, "\uFEFF" + text.replace("\n", "\r\n"), text.replace('\n', '\r'))) {
      ConfigFile file = read("org.bundlor.store" + suffix, saved);

      assertThat(file.pid()).isEqualTo("org.bundlor.Store");
      assertThat(file.settings().keySet()).containsExactly("cacheMiB", "enabled", "paths");
      assertThat(file.settings().values()).containsExactly(64, true, new String[] {"/a", "/ü"});
    }
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        arguments("org.bundlor.Stor.cfg", "", "org.bundlor.Rule, org.bundlor.Store"),
        arguments("org.bundlor.Store.cfg.txt", "", "PID.cfg"),
        arguments("org.bundlor.Rule.cfg", "", "org.bundlor.Rule~NAME"),
        arguments("org.bundlor.Store~a.cfg", "", "only one"),
        arguments("org.bundlor.Store.cfg", "cache=s3cret", "cacheMiB, enabled, paths"),
        arguments("org.bundlor.Store.cfg", "mongodb://u:s3cret@h/d", "no setting"),
        arguments("org.bundlor.Store.cfg", "cacheMiB=s3cret", "cacheMiB must be a number"),
        arguments("org.bundlor.Store.cfg", "paths=/s3cret # checked", "paths has quotes"),
        arguments("org.bundlor.Store.cfg", "paths=\"/s3cret\"", "paths has quotes"),
        arguments("org.bundlor.Store.cfg", "cacheMiB=-1", "at least 0"),
        arguments("org.bundlor.Store.cfg", "enabled=s3cret", "true or false"),
        arguments("org.bundlor.Store.cfg", "cacheMiB=1\ncachemib=2", "twice"),
        arguments("org.bundlor.Store.cfg", "paths=/a\npaths=/s3cret", "paths is set twice"),
        arguments("org.bundlor.Store.cfg", "paths=[/a, /s3cret]", "brackets"),
        arguments("org.bundlor.Store.config", "paths=\"/a\"\npaths=\"/b\"", "paths is set twice"),
        arguments("org.bundlor.Store.config", "paths=s3cret", "name the file .cfg"),
        arguments("org.bundlor.Store.config", "cacheMiB=1", "name the file .cfg"),
        arguments("org.bundlor.Store.cfg.json", "{\n\"paths\": s3cret}", "line 2"),
        arguments("org.bundlor.Store.cfg.json", "", "one object"),
        arguments("org.bundlor.Store.cfg.json", "null", "one object"),
        arguments("org.bundlor.Store.cfg.json", "{\"cacheMiB\": [1, 2]}", "no list"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void aMistakeIsNamedWithItsFileAndWithoutTheValue(String name, String text, String cause) {
    assertThatThrownBy(() -> read(name, text))
        .isInstanceOf(BundlorException.class)
        .hasMessageContainingAll(name, cause)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aFileInUtf16IsRefused() throws IOException {
    Files.writeString(folder.resolve("org.bundlor.Store.cfg"), "cacheMiB=1", UTF_16);
    assertThatThrownBy(this::readAll).hasMessageContaining("UTF-8");
  }

  @Test
  void twoFilesForOnePidAreRefused() throws IOException {
    Files.writeString(folder.resolve("org.bundlor.Rule~a.cfg"), "");
    assertThatThrownBy(() -> read("org.bundlor.Rule-a.config", ""))
        .hasMessageContaining("both configure org.bundlor.Rule~a");
  }

  @Test
  void otherProjectsSettingsPassAndEditorsLeftoversDoNot() throws IOException {
    Files.writeString(folder.resolve("org.bundlor.Store.cfg~"), "cacheMiB=old");
    Files.writeString(folder.resolve(".DS_Store"), "");

    ConfigFile file = read("com.example.Shop.cfg.json", "{\"port:Long\": 1, \"name\": \"x\"}");

    assertThat(file.settings()).containsEntry("port", 1L).containsEntry("name", "x");
  }

  private ConfigFile read(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
    List<ConfigFile> files = readAll();
    assertThat(files).hasSize(1);
    return files.get(0);
  }

  private List<ConfigFile> readAll() throws IOException {
    SortedMap<String, Metatype> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String pid : List.of("org.bundlor.Store", "org.bundlor.Rule")) {
      types.put(pid, new Metatype(pid, pid.endsWith("Rule"), "", "", SETTINGS));
    }
    return new ConfigFolder(types).read(folder);
  }
}
