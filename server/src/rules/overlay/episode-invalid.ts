import type { OverlayRule } from "./subject";

export const episodeInvalid: OverlayRule = {
  id: "episode-invalid",
  level: "error",
  summary: "A bound file that is no usable episode, such as a failed generation.",
  details: "Lint the episode's own file for the details.",
  check({ overlay, binding }, findings) {
    if (binding?.status !== "invalid") return;
    findings.report({
      path: ["episode_ref", overlay.episode_ref?.path === undefined ? "episode_id" : "path"],
      message: `${binding.name} ${binding.reason}. An overlay needs a valid episode with at least one turn.`,
    });
  },
};
