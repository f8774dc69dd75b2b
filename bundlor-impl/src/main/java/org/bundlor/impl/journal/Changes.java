package org.bundlor.impl.journal;

import java.util.List;
import org.bundlor.format.ChangeTree;
import org.bundlor.format.RevisionVector;

/**
 * What is known of the difference between two views.
 *
 * @param named paths that may have changed
 * @param complete whether no other path has. If not, any other change shows in a document as a
 *     revision beyond {@code common}, or is part of one of the {@code branchCommits}.
 * @param common the newest head that both views cover
 */
public record Changes(
    ChangeTree named, boolean complete, RevisionVector common, List<BranchCommit> branchCommits) {}
