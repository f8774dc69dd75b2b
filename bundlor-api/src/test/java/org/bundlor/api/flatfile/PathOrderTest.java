package org.bundlor.api.flatfile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PathOrderTest {
  private static final List<String> PIECES =
      List.of("a", "b", "-", ".", " ", "0", "é", "\u0001", "\ue000", "Ａ", "😀", "😁", "\ud7ff");

  @Test
  void comparesNameByNameWithPreferredNamesFirst() {
    var order = new PathOrder(Set.of("jcr:content", "metadata"));
    assertThat(
            List.of(
                "/",
                "/metadata",
                "/a",
                "/a/jcr:content",
                "/a/jcr:content/x",
                "/a/metadata",
                "/a/B",
                "/a/jcr:content2",
                "/a/x",
                "/a-b",
                "/a.b",
                "/😀",
                "/Ａ"))
        .isSortedAccordingTo(order);
  }

  @Test
  void agreesWithComparingListsOfStrings() {
    var random = new Random(1);
    Set<String> preferred = Set.of("b", "a-", "😀", "ab");
    var order = new PathOrder(preferred);
    for (int i = 0; i < 200_000; i++) {
      List<String> a = names(random);
      List<String> b = names(random);
      String left = "/" + String.join("/", a);
      String right = "/" + String.join("/", b);
      if (Integer.signum(order.compare(left, right)) != Integer.signum(model(a, b, preferred))) {
        throw new AssertionError(left + " against " + right);
      }
    }
  }

  private static int model(List<String> a, List<String> b, Set<String> preferred) {
    for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
      if (!a.get(i).equals(b.get(i))) {
        int byPreference =
            Boolean.compare(preferred.contains(b.get(i)), preferred.contains(a.get(i)));
        return byPreference != 0 ? byPreference : a.get(i).compareTo(b.get(i));
      }
    }
    return a.size() - b.size();
  }

  private static List<String> names(Random random) {
    int alphabet = random.nextBoolean() ? 3 : PIECES.size();
    return random
        .ints(random.nextInt(4), 1, 3)
        .mapToObj(n -> String.join("", random.ints(n, 0, alphabet).mapToObj(PIECES::get).toList()))
        .toList();
  }
}
