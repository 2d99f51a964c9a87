import QuickLRU from "quick-lru";
import type { FileInfo, Files } from "./files";

/** Files are taken to stay as they are within one epoch. The command line has one; the editor starts one with each event. */
export interface Clock {
  epoch: number;
}

/** Something derived from a file, computed again only when the file's stamp has changed. */
export function fileMemo<T>(
  files: Files,
  clock: Clock,
  derive: (path: string, info: FileInfo | undefined) => T,
  maxSize = Infinity,
): (path: string) => T {
  const entries = new QuickLRU<string, { value: T; stamp: string | undefined; epoch: number }>({ maxSize });
  return (path) => {
    let entry = entries.get(path);
    if (entry?.epoch === clock.epoch) return entry.value;
    const info = files.stat(path);
    if (!entry || entry.stamp !== info?.stamp)
      entries.set(path, (entry = { value: derive(path, info), stamp: info?.stamp, epoch: 0 }));
    entry.epoch = clock.epoch;
    return entry.value;
  };
}
