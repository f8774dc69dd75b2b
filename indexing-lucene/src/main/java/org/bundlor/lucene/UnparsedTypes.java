package org.bundlor.lucene;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.collections4.map.LRUMap;
import org.apache.tika.mime.MediaType;

/** Counts the documents for whose media type there is no parser, in bounded memory. */
final class UnparsedTypes {
  private static final Set<String> WITHOUT_TEXT = Set.of("image", "audio", "video");
  private static final int NAMED_TYPES = 50;
  private static final int REMEMBERED_PATHS = 10_000;

  private final Map<String, Long> counts = new TreeMap<>();

  // Several rules and indexes meet one binary, shortly after each other.
  private final Map<String, Boolean> recentPaths = new LRUMap<>(REMEMBERED_PATHS);

  synchronized void add(String path, MediaType type) {
    if (WITHOUT_TEXT.contains(type.getType())
        || type.getSubtype().equals("octet-stream")
        || recentPaths.put(path, true) != null) {
      return;
    }
    String name = type.toString();
    boolean isNamed = counts.size() < NAMED_TYPES || counts.containsKey(name);
    counts.merge(isNamed ? name : "other types", 1L, Long::sum);
  }

  synchronized Optional<String> summary() {
    if (counts.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        counts.entrySet().stream()
            .map(count -> "%s (%d)".formatted(count.getKey(), count.getValue()))
            .collect(joining(", ", "Indexed without their text, for lack of a parser: ", "")));
  }
}
