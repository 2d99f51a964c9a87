import type { Edit } from "../../json/edit";
import type { EpisodeRule } from "./subject";

export const turnOrder: EpisodeRule = {
  id: "turn-order",
  level: "warning",
  summary: "`turn` numbers that do not count 1, 2, 3 and so on.",
  details: "Overlays number turns by position, whatever these say.",
  fix: "Choice: renumber them, which changes the episode's hash.",
  check({ dialogue = [] }, findings) {
    const wrong = dialogue.flatMap((turn, index) =>
      turn?.turn === undefined || turn.turn === index + 1 ? [] : [index],
    );
    const [first] = wrong;
    if (first === undefined) return;
    const renumber = (index: number): Edit => ({ op: "set", path: ["dialogue", index, "turn"], value: index + 1 });
    findings.report({
      path: ["dialogue", first, "turn"],
      message: `This is turn ${first + 1} by position, but is numbered ${dialogue[first]?.turn ?? ""}. Overlays count by position.`,
      fixes: () => [{ title: "Number the turns by position", edits: wrong.map(renumber) }],
    });
  },
};
