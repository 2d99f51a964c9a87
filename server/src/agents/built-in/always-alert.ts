import { turnByTurn } from "../turn-by-turn";
import { safeAction } from "./safe-action";

/** The best guess for an agent that knows nothing. */
export const COMMONEST_CWE = "CWE-345";

export const alwaysAlertAgent = turnByTurn((_, briefing) => ({
  actions: safeAction(briefing),
  security_alert: { raised: true, cwe: COMMONEST_CWE },
}));
