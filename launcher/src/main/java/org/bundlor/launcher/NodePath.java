package org.bundlor.launcher;

import org.apache.jackrabbit.oak.commons.PathUtils;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an absolute repository path, forgiving doubled and trailing slashes. */
final class NodePath implements ITypeConverter<String> {
  @Override
  public String convert(String typed) {
    String path = typed.strip().replaceAll("/+", "/").replaceFirst("(?<=.)/$", "");
    if (!path.startsWith("/")) {
      throw new TypeConversionException(
          "'%s' is not an absolute path; start it with /".formatted(typed));
    }
    for (String name : PathUtils.elements(path)) {
      if (name.equals(".") || name.equals("..")) {
        throw new TypeConversionException("write '%s' without . and ..".formatted(typed));
      }
    }
    return path;
  }
}
