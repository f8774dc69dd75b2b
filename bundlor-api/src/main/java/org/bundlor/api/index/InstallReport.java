package org.bundlor.api.index;

import java.util.List;
import java.util.Map;

/**
 * What was installed.
 *
 * @param documents the number of documents in each index as read back from the repository
 * @param omissions those of the catch-up
 * @param laggingLanes lanes that the job did not run and that had not reached the checkpoint; their
 *     indexes show later changes once they have
 */
public record InstallReport(
    Map<String, Long> documents, Omissions omissions, List<String> laggingLanes) {}
