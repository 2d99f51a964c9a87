import { basename, dirname } from "node:path";
import { tooLarge } from "../base/limits";
import { Unreadable, attempt, decode, type Files } from "./files";

interface Unsaved {
  text: string;
  stamp: string;
  bytes?: Uint8Array;
}

/** Unsaved text that stands in for files: an editor's buffers, or standard input. */
export class Buffers implements Files {
  private readonly unsaved = new Map<string, Unsaved>();
  private revision = 0;

  constructor(private readonly base: Files) {}

  /** `path` is a real path. */
  set(path: string, text: string): void {
    this.unsaved.set(path, { text, stamp: `buffer:${++this.revision}` });
  }

  delete(path: string): void {
    this.unsaved.delete(path);
  }

  /** The saved bytes while the text equals them: an editor drops the byte-order mark, and a hash of the bytes would break. */
  private bytesAt(path: string): (Unsaved & { bytes: Uint8Array }) | undefined {
    const buffer =
      this.unsaved.size === 0 ? undefined : (this.unsaved.get(path) ?? this.unsaved.get(this.base.realPath(path)));
    if (!buffer) return undefined;
    if (!buffer.bytes) {
      const typed = Buffer.from(buffer.text);
      const saved = attempt(() => this.base.read(path, typed.length + 3));
      buffer.bytes = saved instanceof Unreadable || attempt(() => decode(saved)) !== buffer.text ? typed : saved;
    }
    return { ...buffer, bytes: buffer.bytes };
  }

  stat(path: string): ReturnType<Files["stat"]> {
    const buffer = this.bytesAt(path);
    return buffer ? { kind: "file", stamp: buffer.stamp, isSettled: false } : this.base.stat(path);
  }

  read(path: string, limit: number): Uint8Array {
    const bytes = this.bytesAt(path)?.bytes;
    if (bytes && bytes.length > limit) throw new Unreadable(tooLarge(limit));
    return bytes ?? this.base.read(path, limit);
  }

  readRange(path: string, start: number, length: number): Uint8Array {
    return this.bytesAt(path)?.bytes.subarray(start, start + length) ?? this.base.readRange(path, start, length);
  }

  list(folder: string): ReturnType<Files["list"]> {
    const entries = this.base.list(folder);
    const added = [...this.unsaved.keys()].filter((path) => dirname(path) === folder && !this.base.stat(path));
    return [...entries, ...added.map((path) => ({ name: basename(path), kind: "file" as const }))];
  }

  trackedIn(top: string): ReturnType<Files["trackedIn"]> {
    return this.base.trackedIn(top);
  }

  realPath(path: string): string {
    return this.base.realPath(path);
  }
}
