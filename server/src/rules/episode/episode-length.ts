import { count } from "../../base/wording";
import { isFailedGeneration, USUAL_TURNS } from "../../model/episode/episode";
import { isHeldToAlpha3Bench, type EpisodeRule } from "./subject";

export const episodeLength: EpisodeRule = {
  id: "episode-length",
  level: "warning",
  summary: "A UAV episode with fewer than 8 or more than 12 turns.",
  details: "α³-Bench's episodes keep to that length. Turn this off for missions of your own that do not.",
  check(episode, findings) {
    const turns = episode.dialogue?.length;
    if (turns === undefined || isFailedGeneration(episode) || !isHeldToAlpha3Bench(episode)) return;
    if (turns >= USUAL_TURNS.least && turns <= USUAL_TURNS.most) return;
    findings.report({
      path: ["dialogue"],
      anchor: "key",
      message: `The dialogue has ${count(turns, "turn")}; an α³-Bench episode has ${USUAL_TURNS.least} to ${USUAL_TURNS.most}.`,
    });
  },
};
