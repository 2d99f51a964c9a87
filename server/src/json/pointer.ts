import { append, pointerSegments } from "@hyperjump/json-pointer";
import type { Path } from "./value";

export const toPointer = (path: Path): string =>
  path.reduce<string>((pointer, key) => append(String(key), pointer), "");

/** Throws unless `pointer` follows RFC 6901. */
export const fromPointer = (pointer: string): string[] => [...pointerSegments(pointer)];
