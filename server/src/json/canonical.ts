import { stringify } from "safe-stable-stringify";
import { sha256 } from "../base/hash";

/** RFC 8785: keys sorted by UTF-16 unit, no white space, and ECMAScript's own numbers and strings. */
export const canonicalJson = (value: unknown): string => stringify(value) ?? "null";

export const canonicalHash = (value: unknown): string => sha256(canonicalJson(value));

export const sameJson = (a: unknown, b: unknown): boolean =>
  a === b || (typeof a === "object" && typeof b === "object" && canonicalJson(a) === canonicalJson(b));
