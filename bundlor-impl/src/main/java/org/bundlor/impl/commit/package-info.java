/** From a builder to stored documents: rebase, hooks, conflicts, the commit point, rollback. */
@NullMarked
package org.bundlor.impl.commit;

import org.jspecify.annotations.NullMarked;
