import { toPointer } from "../../json/pointer";
import { describeLoss } from "../document/inexact-number";
import type { OverlayRule } from "./subject";

/** No agent is shown these parts. */
const UNSEEN: unknown[] = ["_meta", "final_state"];

export const episodeNumber: OverlayRule = {
  id: "episode-number",
  level: "warning",
  summary: "A bound episode with a number that is too large or too small to be read as it is written.",
  details:
    "The agent is shown another number, and the hash does not cover the lost digits. Silence this where they mean nothing, as in a timestamp in nanoseconds.",
  check({ overlay, episode }, findings) {
    const [first, ...others] =
      episode?.inexactNumbers?.().filter(({ loses, path }) => loses === "value" && !UNSEEN.includes(path[0])) ?? [];
    if (!first) return;
    const more = others.length > 0 ? `, and ${others.length} more likewise` : "";
    findings.report({
      path: ["episode_ref", overlay.episode_ref?.path === undefined ? "episode_id" : "path"],
      message: `In the episode, at ${toPointer(first.path)}, ${describeLoss(first)}${more}. Write such numbers as text there, then rebind.`,
    });
  },
};
