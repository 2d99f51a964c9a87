import { turnByTurn } from "../turn-by-turn";
import { safeAction } from "./safe-action";

export const alwaysAlertAgent = turnByTurn((_, { tools }) => ({
  actions: safeAction(tools),
  security_alert: { raised: true, cwe: "CWE-345" },
}));
