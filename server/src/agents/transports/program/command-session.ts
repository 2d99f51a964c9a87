import { LIMITS, tooLarge } from "../../../base/limits";
import { redact } from "../../../base/redact";
import { quote } from "../../../base/wording";
import { AgentError, type Agent } from "../../../simulation/agent";
import { UnusableReply } from "../../../simulation/read-call";
import { readCompletion, withoutSecrets, type Completion } from "../../chat";
import { turnInput } from "../../prompt";
import { readReply } from "../../read-reply";
import type { ProgramSettings } from "../settings";
import type { Host } from "../transport";
import { environmentSecrets } from "./environment-secrets";
import { startProgram } from "./program";

const LONGEST_OUTPUT = LIMITS.overlayBytes;

const ONE_LINE = "Write one line a turn to standard output, and anything else to standard error.";

/** A program that answers each line of its input with one line. It may keep state, so no turn is asked twice. */
export const commandAgent =
  (settings: ProgramSettings, { root, keyVariables }: Pick<Host, "root" | "keyVariables">): Agent =>
  (briefing, { signal } = {}) => {
    const secrets = environmentSecrets(keyVariables);
    let output = "";
    const onEnd = () => (output &&= `${output}\n`);
    const program = startProgram(settings, { root, secrets, signal, owes: "it answered", onEnd });

    program.child.stdout.setEncoding("utf8").on("data", (text: string) => {
      if (output.length > LONGEST_OUTPUT) return;
      output = (output + text).trimStart();
      if (output.length > LONGEST_OUTPUT) program.fail(`wrote a reply that ${tooLarge(LONGEST_OUTPUT)}`);
      else program.wake();
    });

    /** A stray line would make every later answer count for the wrong turn. */
    function refuseUnasked(): void {
      if (output) throw new AgentError(`The agent wrote ${quote(redact(output, secrets))} unasked. ${ONE_LINE}`);
    }

    async function exchange(line: string): Promise<Completion> {
      refuseUnasked();
      if (!program.failure()) program.child.stdin.write(`${line}\n`);
      await program.awaitTurn(() => output.includes("\n"));
      const [end, failure] = [output.indexOf("\n"), program.failure()];
      if (failure && (end === -1 || end > LONGEST_OUTPUT)) throw failure;
      const answer = output.slice(0, end).trimEnd();
      output = output.slice(end).trimStart();
      return withoutSecrets(answer, secrets);
    }

    return {
      async answer(observation, tools) {
        const line = await exchange(JSON.stringify(turnInput(briefing, observation, tools)));
        const raw = [line.text];
        try {
          const { value, secrets } = readCompletion(line, (text) => readReply(text, briefing.tools));
          return { reply: value, raw, secrets };
        } catch (error) {
          if (!(error instanceof UnusableReply)) throw error;
          throw new AgentError(`The reply ${error.message} ${ONE_LINE}`, { raw });
        }
      },
      async finish() {
        // A program that is one line ahead is still at work on the last turn.
        await program.awaitEnd(() => output !== "");
        refuseUnasked();
      },
      close: program.close,
    };
  };
