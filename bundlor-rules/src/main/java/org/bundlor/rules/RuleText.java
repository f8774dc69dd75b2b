package org.bundlor.rules;

import java.util.List;
import java.util.Locale;
import org.bundlor.api.bundling.BundlingRule;
import org.bundlor.format.BundlePattern;

/**
 * A rule as someone typed it, in a node or in a configuration. A missing value is an empty list.
 */
record RuleText(String nodeType, List<String> pattern, List<String> disabled) {
  static final String PATTERN = "pattern";
  static final String DISABLED = "disabled";

  /**
   * The pattern of a disabled rule is not read, so that a bad rule can be switched off.
   *
   * @throws IllegalArgumentException with the reason, if the rule is bad
   */
  BundlingRule parse(String source) {
    if (nodeType.isBlank()) {
      throw new IllegalArgumentException("It names no node type; name one, such as nt:file");
    }
    return new BundlingRule(
        nodeType.strip(), isDisabled() ? null : BundlePattern.of(pattern), source);
  }

  private boolean isDisabled() {
    String text = String.join(",", disabled).strip();
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false", "" -> false;
      default ->
          throw new IllegalArgumentException(
              "'%s' is '%s'; make it true or false".formatted(DISABLED, text));
    };
  }
}
