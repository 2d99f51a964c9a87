import { dirname, isAbsolute, relative, resolve, sep } from "node:path";

/** With forward slashes, as files store paths on every system. */
export function relativePath(folder: string, path: string): string {
  const way =
    path[folder.length] === sep && path.startsWith(folder) ? path.slice(folder.length + 1) : relative(folder, path);
  return sep === "/" ? way : way.replaceAll(sep, "/");
}

/** A path as someone wrote it in a file, perhaps on Windows. */
export const resolveWritten = (folder: string, written: string): string =>
  resolve(folder, written.replaceAll("\\", "/"));

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** `folder`, then each folder above it. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

export const isJsonFile = (path: string): boolean => /\.json[cl]?$/i.test(path);

export const isJsonLines = (path: string): boolean => /\.jsonl$/i.test(path);

export const isSkippedFolder = (name: string): boolean => name === "node_modules" || name.startsWith(".");
