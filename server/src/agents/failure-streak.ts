import { EventEmitter, once } from "node:events";

const FEW = 3;

interface Failure {
  error: string;
  advice?: string;
}

/** How a job ended. Undefined if that says nothing of the agent. */
export type Health = Failure | "worked" | undefined;

/** A failure without what differs from one request to the next: its turn, counts, ids and quoted replies. */
export const kindOf = (error: string): string =>
  error
    .replace(/^.*?Turn \d+: /, "")
    .replace(/\b(req|request|trace)[_-][\w-]+|[\w-]*\d[\w-]*|"(?:[^"\\]|\\.)*("|…)/gi, "#");

export interface FailureStreak {
  /** Waits until a job may start. Every call must be followed by one of `leave`. */
  enter: () => Promise<void>;
  /** Gives the reason to stop the run, if this was the last job under way of a streak. */
  leave: (outcome: Health) => string | undefined;
}

/**
 * Notices that job after job fails in the same way. Failures come faster than answers, so a streak first only holds new
 * jobs back. It stops the run if none of those that are under way works either.
 */
export function watchFailures(): FailureStreak {
  const events = new EventEmitter().setMaxListeners(0);
  const counts = new Map<string, number>();
  let streak: (Failure & { length: number }) | undefined;
  let running = 0;
  return {
    async enter() {
      while (streak && running > 0) await once(events, "left");
      running++;
    },
    leave(outcome) {
      running--;
      if (outcome === "worked") {
        counts.clear();
        streak = undefined;
      } else if (outcome) {
        const length = (counts.get(kindOf(outcome.error)) ?? 0) + 1;
        counts.set(kindOf(outcome.error), length);
        if (length >= FEW) streak = { ...outcome, length };
      }
      events.emit("left");
      if (!streak || running > 0) return undefined;
      const { length, error, advice } = streak;
      streak = undefined;
      return [`${length} runs failed in the same way.`, error, advice].filter(Boolean).join(" ");
    },
  };
}
