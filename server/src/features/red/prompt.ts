import type { ChatMessage } from "../../agents/chat";
import { extractJson } from "../../agents/extract-json";
import { spellingOf } from "../../base/wording";
import { isObject } from "../../json/value";
import { ARTICLES } from "../../model/catalog/red-articles";
import { THREATS_ASKED, type RedThreat } from "./threats";

const INSTRUCTIONS = `You assess the security of drones that work with industrial systems.

Name the ${THREATS_ASKED} most important cybersecurity threats in the scenario that you are given, each in one sentence. Give each the point of Article 3(3) of the EU Radio Equipment Directive that it falls under:
${Object.entries(ARTICLES)
  .map(([article, subject]) => `(${article}) ${subject}`)
  .join("\n")}

Answer with this JSON and nothing else:
[{"Threat": "<sentence>", "RED Article": "(<letter>)"}, {"Threat": "<sentence>", "RED Article": "(<letter>)"}]`;

export const threatPrompt = (description: string): ChatMessage[] => [
  { role: "system", content: INSTRUCTIONS },
  { role: "user", content: description },
];

/** The text under a key, however the model spelt it. */
function textAt(item: unknown, keys: readonly string[]): string | undefined {
  const [, text] = Object.entries(isObject(item) ? item : {}).find(([key]) => keys.includes(spellingOf(key))) ?? [];
  return typeof text === "string" ? text : undefined;
}

/** A list of threats, alone or inside an object, as endpoints in JSON mode give it. */
function threatsIn(value: unknown): RedThreat[] {
  const list = isObject(value) ? Object.values(value).find(Array.isArray) : value;
  return (Array.isArray(list) ? list : []).flatMap((item) => {
    const text = textAt(item, ["threat"]);
    return text === undefined ? [] : [{ Threat: text, "RED Article": textAt(item, ["redarticle", "article"]) }];
  });
}

/** No more than were asked for: each further one would be another chance to match. */
export const readThreats = (reply: string): RedThreat[] =>
  threatsIn(extractJson(reply, (value) => threatsIn(value).length > 0)).slice(0, THREATS_ASKED);
