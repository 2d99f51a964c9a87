import { DOCUMENT_RULES } from "./document";
import { EPISODE_RULES } from "./episode";
import { OVERLAY_RULES } from "./overlay";
import { internalError, unreadable, type RuleInfo } from "./rule";
import { unusedSuppression } from "./suppressions";

export const setup: RuleInfo = {
  id: "setup",
  level: "error",
  summary: "A mistake in `secbench.config.json` or in a taxonomy file.",
  details: "Findings could be wrong until it is mended, so `lint` exits with 2 and nothing is evaluated.",
};

export const ALL_RULES: readonly RuleInfo[] = [
  ...DOCUMENT_RULES,
  ...OVERLAY_RULES,
  unusedSuppression,
  ...EPISODE_RULES,
  setup,
  unreadable,
  internalError,
];

export const RULE_IDS = ALL_RULES.map(({ id }) => id);

/** For the manual and the terminal. The kind that a rule's `fix` opens with joins the label. */
export const describeFix = (fix = "none."): string =>
  `Fix: ${fix}`.replace(/^Fix: (Safe|Choice):/, (_, kind: string) => `Fix (${kind.toLowerCase()}):`);
