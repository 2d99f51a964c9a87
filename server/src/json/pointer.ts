import { append, pointerSegments } from "@hyperjump/json-pointer";
import QuickLRU from "quick-lru";
import { memoized } from "../base/collections";
import type { Path } from "./value";

export const toPointer = (path: Path): string =>
  path.reduce<string>((pointer, key) => append(String(key), pointer), "");

/** Throws unless `pointer` follows RFC 6901. The overlays of a repository use the same few over and over. */
export const fromPointer = memoized(
  (pointer: string): readonly string[] => [...pointerSegments(pointer)],
  new QuickLRU({ maxSize: 5000 }),
);
