import { Decompress } from "fzstd";
import { fromBufferPromise, type Entry, type ZipFile } from "yauzl";
import { messageOf } from "../../../base/errors";
import { tooLarge } from "../../../base/limits";
import { Unreadable } from "../../../io/files";
import { FORMATS_READ } from "../formats";
import { MOST_TRACE_BYTES, wholeOf } from "../source";
import { recordOf, type TraceRecord } from "./records";

const ZSTANDARD = 93;
const SAMPLE = /^samples\/(.*)_epoch_(\d+)\.json$/;

async function* unpackZstandard(packed: AsyncIterable<Buffer>, size: number): AsyncGenerator<Buffer> {
  const ready: Buffer[] = [];
  const decoder = new Decompress((block) => {
    if ((size -= block.length) < 0) throw new Error("it is larger than the archive says");
    ready.push(Buffer.from(block));
  });
  for await (const chunk of packed) {
    decoder.push(chunk);
    yield* ready.splice(0);
  }
}

async function readSample(archive: ZipFile, entry: Entry): Promise<TraceRecord> {
  const { fileName: place, uncompressedSize: size } = entry;
  if (size > MOST_TRACE_BYTES) return { place, trouble: tooLarge(MOST_TRACE_BYTES) };
  try {
    const isZstandard = entry.compressionMethod === ZSTANDARD;
    const stream = await archive.openReadStreamPromise(entry, isZstandard ? { decodeFileData: false } : undefined);
    return recordOf(await wholeOf(isZstandard ? unpackZstandard(stream, size) : stream), place);
  } catch (error) {
    return { place, trouble: `cannot be unpacked: ${messageOf(error)}` };
  }
}

async function open(bytes: Buffer): Promise<{ archive: ZipFile; entries: Entry[] }> {
  try {
    const archive = await fromBufferPromise(bytes);
    // A sample that was logged again is in the archive twice, and the later one counts.
    const entries = new Map<string, Entry>();
    for await (const entry of archive.eachEntry()) entries.set(entry.fileName, entry);
    return { archive, entries: [...entries.values()] };
  } catch (error) {
    throw new Unreadable(`is a zip archive that is cut off or damaged: ${messageOf(error).replace(/\.$/, "")}`);
  }
}

/** The samples of an Inspect `.eval` log, one at a time, by epoch and then by id as in its `.json` form. */
export async function* samplesOf(bytes: Buffer): AsyncGenerator<TraceRecord> {
  const { archive, entries } = await open(bytes);
  const samples = entries.filter(({ fileName }) => SAMPLE.test(fileName));
  if (samples.length === 0) throw new Unreadable(`is a zip archive without samples of Inspect. ${FORMATS_READ}`);
  const order = new Intl.Collator("en", { numeric: true });
  const keyOf = ({ fileName }: Entry) => fileName.replace(SAMPLE, "$2 $1");
  for (const entry of samples.sort((a, b) => order.compare(keyOf(a), keyOf(b)))) yield await readSample(archive, entry);
}
