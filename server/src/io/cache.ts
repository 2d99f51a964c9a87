import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import envPaths from "env-paths";
import { BUILD_ID } from "../base/build.generated";
import { sha256 } from "../base/hash";
import { replaceFile } from "./write";

/** Results that are slow to compute. It only ever saves time: whatever goes wrong with it is a miss. */
export interface Cache {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
}

export const NO_CACHE: Cache = { get: () => undefined, set: () => undefined };

const CHECKSUM_LENGTH = 64;

/** The checksum also covers the build, so that an entry from another version reads as damaged. */
const checksumOf = (body: Uint8Array) => sha256(BUILD_ID + sha256(body));

/** Outside every repository, so that nothing in a checkout can plant a result. */
export function userCache(
  folder = process.env.SECBENCH_CACHE_DIR || envPaths("secbench", { suffix: "" }).cache,
): Cache {
  const fileFor = (key: string) => join(folder, sha256(key).slice(0, 32));
  return {
    get(key) {
      try {
        const bytes = readFileSync(fileFor(key));
        const body = bytes.subarray(CHECKSUM_LENGTH);
        return bytes.toString("latin1", 0, CHECKSUM_LENGTH) === checksumOf(body)
          ? (deserialize(body) as unknown)
          : undefined;
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      try {
        const body = serialize(value);
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        replaceFile(fileFor(key), Buffer.concat([Buffer.from(checksumOf(body)), body]));
      } catch {
        // A read-only home or a full disk must not fail a lint.
      }
    },
  };
}
