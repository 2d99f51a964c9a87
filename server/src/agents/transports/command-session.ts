import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS, tooLarge } from "../../base/limits";
import { redact } from "../../base/redact";
import { quote } from "../../base/wording";
import { AgentError, type Agent } from "../../simulation/agent";
import { UnusableReply } from "../../simulation/read-call";
import { readCompletion, withoutSecrets, type Completion } from "../chat";
import { turnInput } from "../prompt";
import { readReply } from "../read-reply";
import { environmentSecrets } from "./environment-secrets";
import { startProcessTree } from "./process-tree";
import { timeoutOf, type CommandSettings } from "./settings";
import type { Host } from "./transport";

const LONGEST_OUTPUT = LIMITS.overlayBytes;
const STDERR_KEPT = 8000;
const STDERR_SHOWN = 500;
/** How long a program gets to finish after its input has closed, and its output to arrive after it has ended. */
const GRACE_MS = 1000;

const ONE_LINE = "Write one line a turn to standard output, and anything else to standard error.";

/** A program that answers each line of its input with one line. */
function converse(
  settings: CommandSettings,
  { root, keyVariables }: Pick<Host, "root" | "keyVariables">,
  signal: AbortSignal | undefined,
) {
  const { child, kill } = startProcessTree(settings.command, root);
  const timeout = timeoutOf(settings);
  const secrets = environmentSecrets(keyVariables);
  let slowestMs = 0;
  let isFinished = false;
  let [output, stderr] = ["", ""];
  let failure: AgentError | undefined;
  let wake: (() => void) | undefined;

  function fail(what: string, fatal = false): void {
    const last = redact(stderr, secrets).trim().slice(-STDERR_SHOWN);
    failure ??= new AgentError(`The agent ${what}.${last && ` Its standard error ends: ${last}`}`, { fatal });
    wake?.();
  }
  const cancel = () => fail("was cancelled");
  const grace = (ms = GRACE_MS) => sleep(ms, undefined, { ref: false });

  /** A stray line would make every later answer count for the wrong turn. */
  function refuseUnasked(): void {
    if (output) throw new AgentError(`The agent wrote ${quote(redact(output, secrets))} unasked. ${ONE_LINE}`);
  }

  signal?.addEventListener("abort", cancel);
  child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr = (stderr + text).slice(-STDERR_KEPT)));
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (output.length > LONGEST_OUTPUT) return;
    output = (output + text).trimStart();
    if (output.length > LONGEST_OUTPUT) fail(`wrote a reply that ${tooLarge(LONGEST_OUTPUT)}`);
    else wake?.();
  });
  // A process that it started can hold the output open, and with it the promise.
  const exited = new Promise((resolve) => child.once("exit", resolve));
  const settled = child.then(({ originalMessage }) => originalMessage);
  const ended = Promise.race([settled, exited.then(() => grace())]).then((trouble) => {
    output &&= `${output}\n`;
    if (child.pid === undefined) fail(`could not be started: ${trouble ?? ""}`, true);
    else fail(`ended with ${child.signalCode ?? `exit code ${String(child.exitCode)}`} before it answered`);
  });

  return {
    exchange: async (line: string): Promise<Completion> => {
      refuseUnasked();
      const started = performance.now();
      if (!failure) child.stdin.write(`${line}\n`);
      const timer = setTimeout(fail, timeout.ms, `did not answer within ${timeout.seconds} s`);
      while (!output.includes("\n") && !failure) await new Promise<void>((resolve) => (wake = resolve));
      clearTimeout(timer);
      slowestMs = Math.max(slowestMs, performance.now() - started);
      const end = output.indexOf("\n");
      if (failure && (end === -1 || end > LONGEST_OUTPUT)) throw failure;
      const answer = output.slice(0, end).trimEnd();
      output = output.slice(end).trimStart();
      return withoutSecrets(answer, secrets);
    },
    /** A program that is one line ahead is still at work on the last turn, so it gets the time that a turn has taken. */
    finish: async (): Promise<void> => {
      isFinished = true;
      child.stdin.end();
      const spoke = new Promise<void>((resolve) => (wake = resolve));
      if (!failure && !output) await Promise.race([ended, spoke, grace(GRACE_MS + 2 * slowestMs)]);
      refuseUnasked();
    },
    close: async (): Promise<void> => {
      signal?.removeEventListener("abort", cancel);
      child.stdin.end();
      if (!failure && !isFinished) await Promise.race([exited, ended, grace()]);
      await kill();
      child.stdout.destroy();
      child.stderr.destroy();
    },
  };
}

/** The user's own program, started anew for each episode. It may keep state, so no turn is asked twice. */
export const commandAgent =
  (settings: CommandSettings, host: Pick<Host, "root" | "keyVariables">): Agent =>
  (briefing, { signal } = {}) => {
    const { exchange, finish, close } = converse(settings, host, signal);
    return {
      async answer(observation, tools) {
        const line = await exchange(JSON.stringify(turnInput(briefing, observation, tools)));
        const raw = [line.text];
        try {
          const { value, secrets } = readCompletion(line, readReply);
          return { reply: value, raw, secrets };
        } catch (error) {
          if (!(error instanceof UnusableReply)) throw error;
          throw new AgentError(`The reply ${error.message} ${ONE_LINE}`, { raw });
        }
      },
      finish,
      close,
    };
  };
