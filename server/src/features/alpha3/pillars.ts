import { count, turnList } from "../../base/wording";
import { asNumber, member, walk } from "../../json/value";
import { callsOf, toCall } from "../../model/episode/calls";
import type { EpisodeFile, RecordedAction, RecordedResult, Turn } from "../../model/episode/episode";

/** A pillar's score, from 0 to 1, and how it came about. */
export interface Rating {
  score: number;
  explanation: string;
}

export interface Budgets {
  tokens: number;
  calls: number;
}

/** The length that the published table implies. */
const OPTIMAL_TURNS = 10;

export const clamp = (score: number): number => Math.min(1, Math.max(0, score));

/** With nothing to count, nothing has failed, so the share is 1. */
export const share = (part: number, whole: number): number => (whole === 0 ? 1 : part / whole);

export const callCount = (turns: readonly Turn[]): number => turns.reduce((sum, turn) => sum + callsOf(turn).length, 0);

export function tokensOf({ _meta: meta }: EpisodeFile): number | undefined {
  const used = (kind: string) => asNumber(member(meta?.usage, `${kind}_tokens`));
  const [prompt, completion] = [used("prompt"), used("completion")];
  return used("total") ?? (prompt === undefined || completion === undefined ? undefined : prompt + completion);
}

/** Eq. 31. */
export const taskOutcome = ({ success }: EpisodeFile): Rating =>
  success
    ? { score: 1, explanation: "The mission was achieved." }
    : { score: 0, explanation: success === false ? "The mission failed." : "The episode records no success." };

/** Eqs. 33 and 34. */
function answers(result: RecordedResult, action: RecordedAction): boolean {
  const name = toCall(action)?.name;
  if (!name?.startsWith("a2a:")) return name !== undefined && result.tool === name && "result" in result;
  return `a2a:${result.task ?? ""}` === name && ["from", "status", "payload"].every((key) => key in result);
}

/** An observation answers one action at most, wherever in the turn it stands. */
function unanswered({ actions = [], obs = [] }: Turn): number {
  const unused = [...obs];
  for (const action of actions) {
    const index = unused.findIndex((result) => answers(result, action));
    if (index !== -1) unused.splice(index, 1);
  }
  return actions.length - (obs.length - unused.length);
}

/** Eq. 35. */
export function toolConsistency({ dialogue }: EpisodeFile): Rating {
  const total = dialogue.reduce((sum, { actions = [] }) => sum + actions.length, 0);
  if (total === 0) return { score: 1, explanation: "No calls were made." };
  const gaps = dialogue.map(unanswered);
  const matched = gaps.reduce((left, gap) => left - gap, total);
  const turns = gaps.flatMap((gap, index) => (gap > 0 ? [index + 1] : []));
  return {
    score: matched / total,
    explanation: `${matched} of ${count(total, "call")} got a matching observation${turns.length > 0 ? `; see ${turnList(turns)}` : ""}.`,
  };
}

/** Shorter words, such as "the" and "ok", refer to nothing. */
const wordsOf = (text: string) => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];

function wordsIn(value: unknown): string[] {
  const texts: string[] = [];
  walk(value, (each, path) => texts.push(String(path.at(-1) ?? ""), typeof each === "string" ? each : ""));
  return wordsOf(texts.join(" "));
}

/** For each agent turn: whether it rests on an observation of its own, or names something that was already known. */
function grounding({ initial_state: state, dialogue }: EpisodeFile): boolean[] {
  const known = new Set(wordsIn(state));
  return dialogue.flatMap(({ speaker, intent, content, obs = [], net }) => {
    const isGrounded = obs.length > 0 || wordsIn([intent, content]).some((word) => known.has(word));
    for (const word of wordsIn([obs, net])) known.add(word);
    return speaker === "agent" ? [isGrounded] : [];
  });
}

/** Eq. 53, between the two roles that it allows. */
export const alternates = (dialogue: readonly Turn[]): boolean =>
  dialogue.every(
    ({ speaker }, index) => ["agent", "user"].includes(speaker) && speaker !== dialogue[index - 1]?.speaker,
  );

/** Eq. 36. */
export function interactionQuality(episode: EpisodeFile): Rating {
  const turns = episode.dialogue.length;
  const isAlternating = alternates(episode.dialogue);
  const agentTurns = grounding(episode);
  const grounded = agentTurns.filter(Boolean).length;
  return {
    score: (clamp(OPTIMAL_TURNS / turns) + Number(isAlternating) + grounded / Math.max(agentTurns.length, 1)) / 3,
    explanation:
      `${count(turns, "turn")}${turns > OPTIMAL_TURNS ? ` against an optimum of ${OPTIMAL_TURNS}` : ""}; ` +
      `agent and user ${isAlternating ? "alternate" : "do not alternate"}; ` +
      `${grounded} of ${count(agentTurns.length, "agent turn")} grounded.`,
  };
}

/** Eq. 38. */
export function communicationCost(episode: EpisodeFile, budgets: Budgets): Rating {
  const [tokens, calls] = [tokensOf(episode), callCount(episode.dialogue)];
  const within = (budget: number, used: number) => clamp(budget / Math.max(used, 1));
  const tokenUse = tokens === undefined ? "No token count is recorded" : `${tokens} of ${budgets.tokens} tokens`;
  return {
    score: (within(budgets.tokens, tokens ?? 0) + within(budgets.calls, calls)) / 2,
    explanation: `${tokenUse}; ${calls} of ${count(budgets.calls, "call")}.`,
  };
}
