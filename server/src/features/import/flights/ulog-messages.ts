import { Unreadable } from "../../../io/files";
import type { Notices } from "../notices";

// The library's reader indexes every message in memory, and needs a file that can be read twice. So the messages are
// cut apart here, as https://docs.px4.io/main/en/dev_log/ulog_file_format.html lays them out.

const FILE_HEADER = 16;
const MESSAGE_HEADER = 3;
const SYNC = Buffer.from([8, 0, 0x53, 0x2f, 0x73, 0x13, 0x20, 0x25, 0x0c, 0xbb, 0x12]);

/** False if the payload makes no sense, which means that the file is damaged there. */
type MessageVisitor = (type: string, payload: Buffer) => boolean;

/** When logging began, in microseconds. */
export const startOf = (head: Buffer): number => (head.length < FILE_HEADER ? 0 : Number(head.readBigUInt64LE(8)));

/** Where data was added later, as after a crash. The message before such a place may be unfinished. */
function appendedOffsets(flags: Buffer): number[] {
  if (flags.length < 40) return [];
  if (flags.readBigUInt64LE(8) > 1n) throw new Unreadable("uses a feature of ULog that is newer than this reader");
  return [16, 24, 32].map((at) => Number(flags.readBigUInt64LE(at))).filter((offset) => offset > 0);
}

/** Visits each message, and holds one chunk at a time. After damage it goes on from the next synchronisation mark. */
export async function visitMessages(
  chunks: AsyncIterable<Buffer>,
  visit: MessageVisitor,
  notices: Notices,
): Promise<void> {
  let bytes: Buffer = Buffer.alloc(0);
  /** `base` is where in the file `bytes` starts. */
  let [base, at] = [0, FILE_HEADER];
  let appended: number[] = [];
  let isLost = false;
  for await (const chunk of chunks) {
    const done = Math.min(at, bytes.length);
    [bytes, base, at] = [Buffer.concat([bytes.subarray(done), chunk]), base + done, at - done];
    while (at + MESSAGE_HEADER <= bytes.length) {
      if (isLost) {
        const mark = bytes.indexOf(SYNC, at);
        at = mark === -1 ? Math.max(at, bytes.length - SYNC.length) : mark;
        if ((isLost = mark === -1)) break;
      }
      const end = at + MESSAGE_HEADER + bytes.readUInt16LE(at);
      const [seam = Infinity] = appended;
      if (base + end > seam) {
        [at, appended] = [Math.max(at, seam - base), appended.slice(1)];
        continue;
      }
      const type = String.fromCharCode(bytes.readUInt8(at + 2));
      const isLetter = type >= "A" && type <= "Z";
      if (isLetter && end > bytes.length) break;
      const payload = bytes.subarray(at + MESSAGE_HEADER, end);
      if (type === "B" && base + at === FILE_HEADER) appended = appendedOffsets(payload);
      isLost = !isLetter || !visit(type, payload);
      if (isLost) notices.tally("damaged part", "of the log left out", `from byte ${base + at}`);
      at = isLost ? at + 1 : end;
    }
  }
  if (isLost) notices.say("Nothing after the last damage could be read. The episode has what came before.");
  else if (at !== bytes.length)
    notices.say("The log is cut off in the middle of a message. The episode has what came before.");
}
