import { setTimeout as sleep } from "node:timers/promises";
import { AgentError } from "../../../simulation/agent";
import { timeoutOf, type ProgramSettings } from "../settings";
import { lastWords, STDERR_KEPT } from "./last-words";
import { startProcessTree, type ProcessTree } from "./process-tree";

/** How long a program gets to finish after its input has closed, and its output to arrive after it has ended. */
const GRACE_MS = 1000;

const grace = (ms = GRACE_MS) => sleep(ms, undefined, { ref: false });

export interface ProgramOptions {
  root: string;
  env?: Record<string, string>;
  secrets: readonly string[];
  signal: AbortSignal | undefined;
  /** What it has not done if it ends early, to follow "before". */
  owes: string;
  /** Called when it has ended and its output has arrived. */
  onEnd?: () => void;
}

/** The user's program, from its start to its end. */
export interface Program {
  child: ProcessTree["child"];
  /** The first thing that went wrong. */
  failure: () => AgentError | undefined;
  /** `what` follows "The agent". */
  fail: (what: string) => void;
  /** Has `awaitTurn` and `awaitEnd` look at their condition again. */
  wake: () => void;
  /** Waits until a turn `isDone`, or the program has failed, as by running out of time. */
  awaitTurn: (isDone: () => boolean) => Promise<void>;
  /** After the last turn. It may still be at work, so it gets the time that a turn has taken, unless it `hasSpoken`. */
  awaitEnd: (hasSpoken?: () => boolean) => Promise<void>;
  close: () => Promise<void>;
}

export function startProgram(
  settings: ProgramSettings,
  { root, env, secrets, signal, owes, onEnd }: ProgramOptions,
): Program {
  const { child, kill } = startProcessTree(settings.command, root, env);
  const timeout = timeoutOf(settings);
  let slowestMs = 0;
  let hadItsTime = false;
  let stderr = "";
  let failure: AgentError | undefined;
  let wake: (() => void) | undefined;

  function fail(what: string, details: AgentError["details"] = {}): void {
    const last = lastWords(stderr, secrets);
    failure ??= new AgentError(`The agent ${what}.${last && ` Its standard error ends: ${last}`}`, details);
    wake?.();
  }
  const cancel = () => fail("was cancelled");
  async function until(isDone: () => boolean): Promise<void> {
    while (!isDone() && !failure) await new Promise<void>((resolve) => (wake = resolve));
  }

  signal?.addEventListener("abort", cancel);
  if (signal?.aborted) cancel();
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr = (stderr + text).slice(-STDERR_KEPT)));
  // A process that it started can hold the output open, and with it the promise.
  const exited = new Promise((resolve) => child.once("exit", resolve));
  const settled = child.then(({ originalMessage }) => originalMessage);
  const ended = Promise.race([settled, exited.then(() => grace())]).then((trouble) => {
    onEnd?.();
    if (child.pid === undefined) fail(`could not be started: ${trouble ?? ""}`, { fatal: true });
    else fail(`ended with ${child.signalCode ?? `exit code ${String(child.exitCode)}`} before ${owes}`);
  });

  return {
    child,
    failure: () => failure,
    fail,
    wake: () => wake?.(),
    async awaitTurn(isDone) {
      const started = performance.now();
      const timer = setTimeout(fail, timeout.ms, `did not answer within ${timeout.seconds} s`, {
        advice: "Raise timeout_s.",
      });
      await until(isDone);
      clearTimeout(timer);
      slowestMs = Math.max(slowestMs, performance.now() - started);
    },
    async awaitEnd(hasSpoken = () => false) {
      hadItsTime = true;
      child.stdin.end();
      await Promise.race([until(hasSpoken), grace(GRACE_MS + 2 * slowestMs)]);
    },
    async close() {
      signal?.removeEventListener("abort", cancel);
      child.stdin.end();
      if (!failure && !hadItsTime) await Promise.race([exited, ended, grace()]);
      await kill();
      child.stdout.destroy();
      child.stderr.destroy();
    },
  };
}
