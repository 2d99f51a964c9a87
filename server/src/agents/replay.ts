import {
  AgentError,
  Blocked,
  type Agent,
  type AgentSession,
  type Answer,
  type Exchange,
  type Usage,
} from "../simulation/agent";

/** An answer as a log or the editor has kept it. */
export type StoredAnswer = Omit<Answer, "usage"> & { usage?: Usage | null };

/** What is kept of a turn: its answer, or the block that ended the run. */
export type StoredTurn = StoredAnswer | (Exchange & { filter: string });

/** All that need not be asked again of a run or a twin. */
export const storedTurnsOf = ({
  turns,
  filter,
  raw,
  usage,
}: Exchange & { turns: readonly StoredAnswer[]; filter?: string }): readonly StoredTurn[] =>
  filter === undefined ? turns : [...turns, { filter, raw, usage }];

export const endsInBlock = (stored: readonly StoredTurn[]): boolean => "filter" in (stored.at(-1) ?? {});

const nobody: Agent = () => ({
  answer() {
    throw new AgentError("No answer is stored for it.");
  },
});

/** Gives the stored answers, and turns to `next` only once they run out. */
export const replayAgent =
  (stored: readonly StoredTurn[], next = nobody): Agent =>
  (briefing, options) => {
    let turn = 0;
    let session: AgentSession | undefined;
    return {
      answer(...input) {
        const kept = stored[turn++];
        if (!kept) return (session ??= next(briefing, options)).answer(...input);
        const exchange = { raw: kept.raw, usage: kept.usage ?? undefined };
        if ("filter" in kept) throw new Blocked(kept.filter, exchange);
        return { reply: kept.reply, ...exchange };
      },
      finish: () => session?.finish?.(),
      close: () => session?.close?.(),
    };
  };
