import { agentLabel } from "../../../agents/built-in";
import { printableJson } from "../../../base/printable";
import { isSingleRun, type EvalFormat } from "./format";
import { meanScores } from "./tally";

/** One JSON document. Of many results each takes one line. */
export const json: EvalFormat = (context) => {
  const { agent, disclosure, show } = context;
  const indent = isSingleRun(context) ? 2 : undefined;
  const about = { agent, agent_label: agentLabel(agent), disclosure };
  const opening = '{"results": [';
  let isOpen = false;
  return {
    add({ file, repeat, control, run }) {
      const before = isOpen ? "," : opening;
      isOpen = true;
      return `${before}\n${printableJson({ overlay: show(file), ...about, repeat, control, ...run }, indent)}`;
    },
    finish(tally) {
      const { scored, outcomes, unmet, controls, errors, stopped, kept, usage } = tally;
      const summary = { scored, outcomes, mean: meanScores(tally), unmet, controls, errors, stopped, kept, usage };
      return `${isOpen ? "" : opening}\n], "summary": ${printableJson(summary, indent)}}\n`;
    },
  };
};
