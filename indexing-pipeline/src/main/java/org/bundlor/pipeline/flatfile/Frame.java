package org.bundlor.pipeline.flatfile;

/**
 * A run of whole lines that is compressed by itself.
 *
 * @param firstPath the path of its first node
 * @param offset where it starts in the file
 * @param length its bytes in the file
 * @param textLength its bytes once decompressed
 * @param nodes the number of its lines
 * @param checksum the CRC-32C of its bytes in the file
 */
public record Frame(
    String firstPath, long offset, int length, int textLength, int nodes, int checksum) {}
