package org.bundlor.rules;

import static org.apache.jackrabbit.oak.plugins.memory.EmptyNodeState.EMPTY_NODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bundlor.rules.RuleLocation.DOCUMENTSTORE;
import static org.bundlor.rules.RuleLocation.OAK;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import java.util.Map;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.bundling.BundlingRule;
import org.bundlor.format.BundlePattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.ConfigurationException;
import org.slf4j.LoggerFactory;

class LayeredRulesTest {
  private static final String TYPE = "app:Asset";

  private final LayeredRules rules = new LayeredRules();
  private final ConfiguredRules configAdmin = new ConfiguredRules(rules);
  private final NodeBuilder root = EMPTY_NODE.builder();
  private final Logger logger = (Logger) LoggerFactory.getLogger(LayeredRules.class);
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();

  @BeforeEach
  void captureLog() {
    log.start();
    logger.setAdditive(false);
    logger.addAppender(log);
  }

  @AfterEach
  void releaseLog() {
    logger.detachAppender(log);
  }

  @Test
  void eachStrongerSourceTakesOverAndHandsBack() throws Exception {
    store(OAK, "oak");
    assertThat(inForce()).containsExactly("oak");
    store(DOCUMENTSTORE, "proposal/*");
    assertThat(inForce()).containsExactly("proposal/*");
    configure("pid", Map.of("nodeType", TYPE, "pattern", new String[] {"admin/**"}));
    assertThat(inForce()).containsExactly("admin/**");

    configAdmin.deleted("pid");
    assertThat(inForce()).containsExactly("proposal/*");
    node(DOCUMENTSTORE).remove();
    assertThat(inForce()).containsExactly("oak");
  }

  @Test
  void precedenceIsPerType() {
    store(DOCUMENTSTORE, "a");
    OAK.write(root, "nt:file", BundlePattern.of(List.of("b")));
    assertThat(rules.rulesAt(root.getNodeState()).byNodeType()).containsOnlyKeys(TYPE, "nt:file");
    assertThat(log.list).isEmpty();
  }

  @Test
  void aShadowedRuleIsLoggedOnceAndNotAtEachCommit() {
    store(OAK, "a");
    store(DOCUMENTSTORE, "b");
    inForce();
    root.child("content");
    inForce();
    assertThat(log.list)
        .singleElement()
        .asString()
        .contains(OAK.pathOf(TYPE) + " is shadowed by " + DOCUMENTSTORE.pathOf(TYPE));
  }

  @Test
  void ofTwoConfigurationsTheSameWinsInAnyOrderOfArrival() throws Exception {
    configure("b", Map.of("nodeType", TYPE, "pattern", "second"));
    configure("a", Map.of("nodeType", TYPE, "pattern", "first"));
    configure("c", Map.of("nodeType", TYPE, "pattern", "third"));
    assertThat(inForce()).containsExactly("first");
  }

  @Test
  void aDisabledRuleSwitchesOffWeakerOnes() throws Exception {
    store(OAK, "a");
    node(DOCUMENTSTORE).setProperty("disabled", " TRUE ");
    assertThat(rule().pattern()).isNull();
    store(DOCUMENTSTORE, "b").setProperty("disabled", false);
    assertThat(inForce()).containsExactly("b");
    configure("pid", Map.of("nodeType", TYPE, "disabled", true));
    assertThat(rule().pattern()).isNull();
  }

  @Test
  void straySpacesEmptyRowsAndSingleValuesAreTolerated() throws Exception {
    node(OAK).setProperty("pattern", " jcr:content / metadata ");
    assertThat(inForce()).containsExactly("jcr:content/metadata");
    configure("pid", Map.of("nodeType", " app:Asset ", "pattern", List.of(" a/** ", "")));
    assertThat(inForce()).containsExactly("a/**");
  }

  @ParameterizedTest
  @EnumSource
  void aBadRuleIsNotSaved(RuleLocation location) {
    store(location, "good");
    NodeState before = root.getNodeState();
    assertThatCode(() -> rules.validate(EMPTY_NODE, before)).doesNotThrowAnyException();

    store(location, "a/**/b");
    assertRefused(before, location.pathOf(TYPE), "'a/**/b'", "must come last");
    node(location).removeProperty("pattern");
    assertRefused(before, "pattern list is empty");
    store(location, "good").setProperty("disabled", "yes");
    assertRefused(before, "'disabled' is 'yes'");
  }

  @Test
  void aBadRuleThatIsAlreadyStoredIsLeftOutAndBlocksNothing() throws Exception {
    store(OAK, "good");
    store(DOCUMENTSTORE, "/absolute");
    assertThat(inForce()).containsExactly("good");
    assertThat(log.list).singleElement().asString().contains("is ignored", "is absolute");

    NodeState before = root.getNodeState();
    DOCUMENTSTORE.write(root, "nt:file", BundlePattern.of(List.of("x")));
    rules.validate(before, root.getNodeState());
    DOCUMENTSTORE.write(root, TYPE, null);
    rules.validate(before, root.getNodeState());
  }

  @Test
  void aBadConfigurationIsRefusedAndTheLastGoodOneStays() throws Exception {
    configure("pid", Map.of("nodeType", TYPE, "pattern", "good"));
    assertThatThrownBy(() -> configure("pid", Map.of("nodeType", TYPE, "pattern", "jcr:*")))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining("must each stand alone");
    assertThatThrownBy(() -> configure("pid", Map.of("pattern", "good")))
        .hasMessageContaining("names no node type");
    assertThat(inForce()).containsExactly("good");
  }

  @Test
  void onlyANewRepositoryGetsTheDefaultRule() {
    root.child("jcr:system");
    NodeBuilder existing = root.getNodeState().builder();
    new DefaultRule().initialize(existing);
    assertThat(existing.isModified()).isFalse();

    new DefaultRule().initialize(root);
    assertThat(rules.rulesAt(root.getNodeState()).byNodeType().values())
        .containsExactly(
            new BundlingRule(
                "nt:file", BundlePattern.of(List.of("jcr:content")), OAK.pathOf("nt:file")));
  }

  private void assertRefused(NodeState before, String... reasons) {
    assertThatThrownBy(() -> rules.validate(before, root.getNodeState()))
        .isInstanceOf(CommitFailedException.class)
        .hasMessageContainingAll(reasons);
  }

  private void configure(String pid, Map<String, Object> properties) throws ConfigurationException {
    configAdmin.updated(pid, FrameworkUtil.asDictionary(properties));
  }

  private NodeBuilder store(RuleLocation location, String... pattern) {
    return node(location).setProperty("pattern", List.of(pattern), Type.STRINGS);
  }

  private NodeBuilder node(RuleLocation location) {
    NodeBuilder node = root;
    for (String name : PathUtils.elements(location.pathOf(TYPE))) {
      node = node.child(name);
    }
    return node;
  }

  private BundlingRule rule() {
    return rules.rulesAt(root.getNodeState()).byNodeType().get(TYPE);
  }

  private List<String> inForce() {
    return rule().pattern().paths();
  }
}
