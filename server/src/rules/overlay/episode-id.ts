import { quote } from "../../base/wording";
import { setFix } from "../rule";
import type { OverlayRule } from "./subject";

const path = ["episode_ref", "episode_id"];

/** A line may be named without its file's extension, and macOS stores accents apart from their letters. */
const spelling = (name: string) => name.normalize().replace(/\.jsonl(?=#\d+$)/, "");

export const episodeId: OverlayRule = {
  id: "episode-id",
  level: "warning",
  summary: "An `episode_id` that is not the name of the episode that the overlay is bound to.",
  details: "The file would name one episode and evaluate another. Silence this where your ids come from elsewhere.",
  fix: "Choice: the bound episode's name.",
  check({ overlay, episode }, findings) {
    const id = overlay.episode_ref?.episode_id;
    if (!episode || id === undefined || spelling(id) === spelling(episode.name) || findings.isReported("episode_ref"))
      return;
    findings.report({
      path,
      message: `This overlay is bound to ${quote(episode.name)}, not ${quote(id)}.`,
      fixes: () => [setFix(path, episode.name)],
    });
  },
};
