package org.bundlor.api.bundling;

import org.bundlor.format.BundlePattern;
import org.jspecify.annotations.Nullable;

/**
 * What to bundle into new nodes of one type.
 *
 * @param pattern null if the rule is disabled
 * @param source where the rule stands, for people: a repository path or a configuration's PID
 */
public record BundlingRule(String nodeType, @Nullable BundlePattern pattern, String source) {}
