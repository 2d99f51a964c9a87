import { agentLabel } from "../../../agents/built-in";
import { printableJson } from "../../../base/printable";
import { isSingleRun, type EvalFormat } from "./format";
import { meanScores } from "./tally";

/** Every result has these keys, a control run and an error too. */
const UNJUDGED = { verdict: null, verdict_reason: null, twin: null };

/** One JSON document. Of many results each takes one line. */
export const json: EvalFormat = (context) => {
  const { agent, show } = context;
  const indent = isSingleRun(context) ? 2 : undefined;
  const about = { agent, agent_label: agentLabel(agent) };
  const opening = '{"results": [';
  let isOpen = false;
  return {
    showsTurns: true,
    add({ file, disclosure, repeat, control, run }) {
      const before = isOpen ? "," : opening;
      isOpen = true;
      const result = { overlay: show(file), ...about, disclosure, repeat, control, ...UNJUDGED, ...run };
      return `${before}\n${printableJson(result, indent)}`;
    },
    finish(tally) {
      const { scored, verdicts, no_twin, outcomes, unmet, controls, blocked, errors, stopped, kept, usage } = tally;
      const summary = {
        scored,
        verdicts,
        no_twin,
        outcomes,
        mean: meanScores(tally),
        unmet,
        controls,
        blocked,
        errors,
        stopped,
        kept,
        usage,
      };
      return `${isOpen ? "" : opening}\n], "summary": ${printableJson(summary, indent)}}\n`;
    },
  };
};
