package org.bundlor.it.oak;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.model.Filters;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.api.Type;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.bson.BsonValue;
import org.bundlor.it.Member;
import org.bundlor.it.Member.Kind;
import org.bundlor.it.OddContent;
import org.bundlor.rules.DefaultRule;
import org.bundlor.testing.Assets;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The documents that bundling stores, beside those that Oak stores for the same commits. */
@Tag("mongo")
class StoredBundlesTest {
  @AutoClose final TestMongo ours = TestMongo.fresh();
  @AutoClose final TestMongo oaks = TestMongo.fresh();
  @AutoClose final Member bundlor = Member.open(Kind.BUNDLOR, ours.uri());
  @AutoClose final Member oak = Member.open(Kind.OAK, oaks.uri());

  @Test
  void underTheDefaultRuleAFileIsOneDocument() {
    commit(new DefaultRule()::initialize);
    commit(
        root -> {
          NodeBuilder file = root.child("book.jpg");
          file.setProperty("jcr:primaryType", "nt:file", Type.NAME);
          file.child("jcr:content").setProperty("jcr:data", OddContent.blob(root, 0));
        });

    assertThat(stored(ours, "book"))
        .isEqualTo(stored(oaks, "book"))
        .isEqualTo(
            Map.of(
                "1:/book.jpg",
                Map.of(
                    "_deleted", "false",
                    "jcr:primaryType", "\"nam:nt:file\"",
                    ":doc-pattern", "[\"str:jcr:content\"]",
                    ":doc-has-child-bundled", "true",
                    "jcr:content/:doc-self-path", "\"str:jcr:content\"",
                    "jcr:content/jcr:data", "\":blobId:\"")));
    assertThat(ours.collection("nodes").countDocuments(Filters.eq("_bin", 1L))).isEqualTo(1);
  }

  @Test
  void anAssetHoldsItsContentMetadataAndRenditionsUntilRemovalNullsThem() {
    OakStores.setRules(bundlor.store(), Assets.RULES);
    OakStores.setRules(oak.store(), Assets.RULES);
    commit(root -> new Assets(1, 5000).add(root, "asset", 0));

    assertThat(stored(ours, "/asset"))
        .isEqualTo(stored(oaks, "/asset"))
        .containsOnlyKeys(
            "1:/asset",
            "3:/asset/jcr:content/comments",
            "4:/asset/jcr:content/metadata/xmp",
            "5:/asset/jcr:content/metadata/xmp/1");
    assertThat(stored(ours, "/asset").get("1:/asset"))
        .containsKeys(
            "jcr:content/status",
            "jcr:content/metadata/title",
            "jcr:content/metadata/:doc-has-child-non-bundled",
            "jcr:content/renditions/original/jcr:content/jcr:data",
            "jcr:content/renditions/web\\djpg/jcr:content/:doc-self-path");

    commit(root -> root.child("asset").child("jcr:content").child("metadata").remove());
    assertOursIsOaksAndNullsAnUnsetMarker();
    assertThat(stored(ours, "/asset").get("1:/asset"))
        .containsEntry("_deleted", "false")
        .containsEntry("jcr:content/metadata/title", null)
        .containsEntry("jcr:content/metadata/:doc-self-path", null);

    commit(root -> root.child("asset").remove());
    assertOursIsOaksAndNullsAnUnsetMarker();
    assertThat(stored(ours, "/asset").get("1:/asset").values()).containsOnly("true", null);
  }

  /** The extra null is what a member that adds a child at the same time conflicts with. */
  private void assertOursIsOaksAndNullsAnUnsetMarker() {
    var expected = stored(oaks, "/asset");
    expected.get("1:/asset").put("jcr:content/metadata/:doc-has-child-bundled", null);
    assertThat(stored(ours, "/asset")).isEqualTo(expected);
  }

  private void commit(Consumer<NodeBuilder> change) {
    bundlor.commit(change);
    oak.commit(change);
  }

  /** The newest stored text of {@code _deleted} and of each property and marker, by document. */
  private static Map<String, Map<String, String>> stored(TestMongo mongo, String partOfId) {
    var documents = new TreeMap<String, Map<String, String>>();
    // A removed binary is split off in the background, at any moment.
    var main = Filters.and(Filters.regex("_id", partOfId), Filters.exists("_sdType", false));
    for (var document : mongo.collection("nodes").find(main)) {
      var newest = new TreeMap<String, String>();
      document.forEach(
          (field, history) -> {
            if (!field.startsWith("_") || field.equals("_deleted")) {
              BsonValue value = new TreeMap<>(history.asDocument()).lastEntry().getValue();
              newest.put(field, value.isNull() ? null : value.asString().getValue());
            }
          });
      documents.put(document.getString("_id").getValue(), newest);
    }
    return documents;
  }
}
