import { append, pointerSegments } from "@hyperjump/json-pointer";
import QuickLRU from "quick-lru";
import type { Path } from "./value";

export const toPointer = (path: Path): string =>
  path.reduce<string>((pointer, key) => append(String(key), pointer), "");

/** The overlays of a repository use the same few pointers over and over. */
const parsed = new QuickLRU<string, readonly string[]>({ maxSize: 1000 });

/** Throws unless `pointer` follows RFC 6901. */
export function fromPointer(pointer: string): readonly string[] {
  let segments = parsed.get(pointer);
  if (!segments) parsed.set(pointer, (segments = [...pointerSegments(pointer)]));
  return segments;
}
