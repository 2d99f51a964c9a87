import type { OverlayRule } from "./subject";

export const episodeInvalid: OverlayRule = {
  id: "episode-invalid",
  level: "error",
  summary: "A bound file that is no usable episode, such as a failed generation.",
  details: "Lint the episode's own file for the details.",
  check({ overlay, binding }, findings) {
    if (binding?.status !== "invalid") return;
    const path = overlay.episode_ref?.path;
    findings.report({
      path: ["episode_ref", path === undefined ? "episode_id" : "path"],
      message: `The episode ${binding.location.line === undefined ? (path ?? binding.name) : binding.name} ${binding.reason}. Mend it, or bind to another.`,
    });
  },
};
