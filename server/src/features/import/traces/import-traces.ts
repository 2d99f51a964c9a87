import { InputError } from "../../../base/errors";
import { LIMITS, tooLarge } from "../../../base/limits";
import { quote } from "../../../base/wording";
import { Unreadable } from "../../../io/files";
import { parseDocument } from "../../../json/document";
import { formatFile } from "../../../json/layout";
import { member } from "../../../json/value";
import { isEpisode, readEpisode, type EpisodeFile } from "../../../model/episode/episode";
import { FORMATS_READ } from "../formats";
import type { Notices } from "../notices";
import { MOST_TRACE_BYTES, wholeOf, type ImportSource } from "../source";
import type { AgentTrace } from "./conversation";
import { findTraces, isMessage } from "./find-traces";
import { callsOutside } from "./outside-calls";
import { isInspectLog } from "./readers/inspect";
import { recordsOf, type TraceRecord } from "./records";
import { traceToEpisode } from "./to-episode";

type TraceOrTrouble = AgentTrace | { place: string; trouble: string };

function whyNoTrace(value: unknown): string {
  if (isEpisode(value)) return "is an episode already";
  if (Array.isArray(value) && value.length === 0) return "holds no messages";
  if (isInspectLog(value)) return "is an Inspect log without samples";
  return `holds no conversation in a known format. ${FORMATS_READ}`;
}

/** A line is a conversation, or several. Lines that are single messages make one conversation together. */
async function* tracesIn(
  records: Iterable<TraceRecord> | AsyncIterable<TraceRecord>,
  notices: Notices,
): AsyncGenerator<TraceOrTrouble> {
  const messages: unknown[] = [];
  for await (const record of records) {
    const { place } = record;
    if ("trouble" in record) yield record;
    else if (isMessage(record.value) || member(record.value, "type") === "reasoning") messages.push(record.value);
    else {
      const traces = findTraces(record.value, place, notices);
      if (traces.length === 0) yield { place, trouble: whyNoTrace(record.value) };
      else
        for (const name of callsOutside(record.value, traces))
          notices.tally("item", "left out, a call or a result outside the conversation", quote(name), place);
      yield* traces;
    }
  }
  if (messages.length > 0) yield { messages, holder: undefined, place: "" };
}

/** Each turn repeats the task, so a small trace can make an episode too large even to write out. */
function isTooLarge({ dialogue }: EpisodeFile): boolean {
  let size = 0;
  return dialogue.some((turn) => (size += JSON.stringify(turn).length) > LIMITS.episodeBytes);
}

/** The episode as every command will read it, or why there is none. */
function convert(trace: AgentTrace, domain: string, notices: Notices): { episode: EpisodeFile; size: number } | string {
  try {
    if (trace.messages.length > 10 * LIMITS.turns)
      throw new InputError(`it has more turns than the limit of ${LIMITS.turns}`);
    const drafted = traceToEpisode(trace, domain, notices);
    const text = isTooLarge(drafted) ? undefined : formatFile(drafted);
    const size = text === undefined ? Infinity : Buffer.byteLength(text);
    const episode = size > LIMITS.episodeBytes ? tooLarge(LIMITS.episodeBytes) : readEpisode(parseDocument(text ?? ""));
    if (typeof episode === "string") throw new InputError(`the episode ${episode}`);
    // The draft holds its task once, and the copy that was read back holds it on every turn.
    return { episode: drafted, size };
  } catch (error) {
    if (error instanceof InputError) return `cannot be imported: ${error.message}`;
    throw error;
  }
}

/** An episode for each conversation. One that cannot be read is reported, and costs no other. */
export async function importTraces(
  { name, chunks }: ImportSource,
  container: "json" | "zip",
  domain: string,
  notices: Notices,
): Promise<EpisodeFile[]> {
  const bytes = await wholeOf(chunks);
  const records = container === "zip" ? (await import("./inspect-archive")).samplesOf(bytes) : recordsOf(bytes);
  const episodes: EpisodeFile[] = [];
  let [total, refusal] = [0, ""];
  for await (const found of tracesIn(records, notices)) {
    const outcome = "trouble" in found ? found.trouble : convert(found, domain, notices);
    if (typeof outcome === "string") {
      refusal ||= `${found.place === "" ? name : `${name} (${found.place})`} ${outcome}.`;
      notices.tally("record", "left out", `one that ${outcome.replace(`. ${FORMATS_READ}`, "")}`, found.place);
      continue;
    }
    if ((total += outcome.size) > MOST_TRACE_BYTES)
      throw new Unreadable(`gives a set of episodes that ${tooLarge(MOST_TRACE_BYTES)}. Import it in parts`);
    episodes.push(outcome.episode);
  }
  if (episodes.length === 0) throw new InputError(refusal);
  return episodes;
}
