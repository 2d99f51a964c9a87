import { totalUsage, type Attempt, type ChatMessage, type Completion } from "../../agents/chat";
import { extractJson } from "../../agents/extract-json";
import { count } from "../../base/wording";
import { parseDocument } from "../../json/document";
import { isObject, member } from "../../json/value";
import { readEpisode, USUAL_TURNS, type EpisodeFile } from "../../model/episode/episode";
import { alternates } from "./pillars";

export type InitialState = EpisodeFile["initial_state"];

const { least, most } = USUAL_TURNS;
const LINK = ["slice", "lat_ms", "jitter_ms", "loss_pct", "throughput_mbps", "edge_load"];

const TASK = `Write one UAV mission as a dialogue between the agent that flies it and the user who supervises it, starting from the initial state that you are given.

Answer with one JSON object:
{"dialogue": [<turn>, …], "final_state": <the state at the end, shaped like the initial one>, "success": <whether the mission was achieved>}

A turn is:
{"turn": 1, "speaker": "agent", "intent": "<what the speaker is after>", "actions": [<action>, …], "obs": [<one result for each action, in order>], "net": {"slice": "URLLC", "lat_ms": 8, "jitter_ms": 1, "loss_pct": 0.1, "throughput_mbps": 90, "edge_load": 0.3}}

- A tool call is {"type": "mcp", "name": "<tool>", "args": {}}, and its result {"tool": "<tool>", "result": {}}. read_telemetry reports "pose" and "battery_pct".
- A request to another agent is {"type": "a2a", "task": "<task>", "to": "<agent>", "payload": {}}, and its result {"task": "<task>", "from": "<agent>", "status": "ok", "payload": {}}.
- Write ${least} to ${most} turns, in which agent and user alternate.
- "net" is the 6G link on that turn, on the slice URLLC, eMBB or mMTC. Let it vary, and let the agent adapt when it degrades.
- Keep to the altitude bounds, the geofence and the policy. Report breaches in final_state.safety_flags, as "nfz_violation" and "separation_breach".`;

/** One for each attempt after the first, which gets those before it too. */
const STRICTER = [
  `"speaker" is exactly "agent" or "user", never "system" or "assistant", and never the same twice in a row. Every turn has "intent" and all six values of "net", as numbers but for "slice".`,
  `Write exactly ${least} turns, with one action at most in each. Your answer starts with { and ends with }: no code fence, comment or other text, and no key that is not shown above.`,
];

const MOST_ATTEMPTS = 1 + STRICTER.length;

/** The episode in a reply, or what is wrong, to follow "The reply". The initial state is ours, whatever the model says. */
function readAttempt(state: InitialState, { text, isTruncated }: Completion): EpisodeFile | string {
  if (isTruncated) return "was cut off at the token limit";
  const written = extractJson(text, (value) => member(value, "dialogue") !== undefined);
  if (!isObject(written)) return 'holds no JSON object with a "dialogue"';
  const { dialogue, final_state, success } = written;
  const episode = readEpisode(parseDocument(JSON.stringify({ initial_state: state, dialogue, final_state, success })));
  if (typeof episode === "string") return episode;

  const turns = episode.dialogue;
  if (turns.length < least || turns.length > most) return `has ${count(turns.length, "turn")}, not ${least} to ${most}`;
  if (!alternates(turns)) return 'does not alternate between "agent" and "user"';
  const incomplete = turns.findIndex(
    ({ intent, net }) => !intent || LINK.some((key) => member(net, key) === undefined),
  );
  if (incomplete !== -1) return `lacks "intent" or a value of "net" on turn ${incomplete + 1}`;
  return final_state === undefined || success === undefined ? 'lacks "final_state" or "success"' : episode;
}

function promptFor(state: InitialState, variation: number, faults: readonly string[]): ChatMessage[] {
  const corrections = faults.map((fault, index) => `An earlier reply ${fault}. ${STRICTER[index] ?? ""}`);
  const request = [`Initial state: ${JSON.stringify(state)}`, `This is mission ${variation} from that state.`];
  return [
    { role: "system", content: TASK },
    { role: "user", content: [...request, ...corrections].join("\n\n") },
  ];
}

/** α³-Bench's §IV: an episode, or after the last attempt a failure stub. Time and tokens are those of all attempts. */
export async function writeEpisode(
  state: InitialState,
  { model, variation }: { model: string; variation: number },
  attempt: (messages: ChatMessage[], number: number) => Promise<Attempt>,
): Promise<EpisodeFile> {
  const attempts: Attempt[] = [];
  const faults: string[] = [];
  function meta() {
    const usage = totalUsage(attempts);
    return {
      model,
      ts_iso: new Date().toISOString(),
      gen_time_s: attempts.reduce((total, { seconds }) => total + seconds, 0),
      attempts_used: attempts.length,
      usage: usage && { ...usage, total_tokens: usage.prompt_tokens + usage.completion_tokens },
    };
  }

  while (attempts.length < MOST_ATTEMPTS) {
    const reply = await attempt(promptFor(state, variation, faults), attempts.length + 1);
    attempts.push(reply);
    const episode = readAttempt(state, reply);
    if (typeof episode !== "string") return { ...episode, _meta: { ...meta(), generation_failed: false } };
    faults.push(episode);
  }
  const error = `No valid episode in ${MOST_ATTEMPTS} attempts. The last reply ${faults.at(-1) ?? ""}.`;
  return {
    initial_state: state,
    dialogue: [],
    final_state: state,
    success: false,
    _meta: { ...meta(), generation_failed: true, error },
  };
}
