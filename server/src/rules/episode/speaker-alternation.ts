import { quote } from "../../base/wording";
import { isHeldToAlpha3Bench, type EpisodeRule } from "./subject";

export const speakerAlternation: EpisodeRule = {
  id: "speaker-alternation",
  level: "warning",
  summary: "A UAV episode in which one speaker has two turns in a row.",
  details: "In α³-Bench the agent and the user alternate, and an episode loses interaction quality if they do not.",
  check(episode, findings) {
    if (!isHeldToAlpha3Bench(episode)) return;
    episode.dialogue?.forEach((turn, index, turns) => {
      if (turn?.speaker === undefined || turn.speaker !== turns[index - 1]?.speaker) return;
      findings.report({
        path: ["dialogue", index, "speaker"],
        message: `${quote(turn.speaker)} speaks on turns ${index} and ${index + 1}. The agent and the user should alternate.`,
      });
    });
  },
};
