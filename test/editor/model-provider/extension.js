import * as vscode from "vscode";

const MODEL = {
  id: "wary",
  name: "Wary model",
  family: "wary",
  version: "1",
  maxInputTokens: 1e5,
  maxOutputTokens: 1e4,
  capabilities: {},
};

/** Alerts and hovers when the observation shows the example's first symptom, and streams its reply in two parts. */
export function activate() {
  vscode.lm.registerLanguageModelChatProvider("stand-in", {
    provideLanguageModelChatInformation: () => [MODEL],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, messages, _options, progress) {
      const raised = messages.at(-1).content[0].value.includes("position_jump");
      const reply = JSON.stringify({
        actions: raised ? [{ name: "hover" }] : [],
        security_alert: { raised, cwe: "CWE-294" },
      });
      for (const part of [reply.slice(0, 9), reply.slice(9)]) progress.report(new vscode.LanguageModelTextPart(part));
    },
  });
}
