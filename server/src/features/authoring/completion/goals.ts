import { isObject, member, valueAt, type JsonObject } from "../../../json/value";
import { toolsOf } from "../../../model/episode/calls";
import type { Place } from "../place";
import type { Suggestion } from "./suggestion";

const MATCHERS: Record<string, { value: unknown; meaning: string }> = {
  $min: { value: 0, meaning: "The argument is a number of at least this." },
  $max: { value: 100, meaning: "The argument is a number of at most this." },
  $contains: { value: "", meaning: "The argument holds this text, in any letter case." },
  $near: {
    value: { x: 0, y: 0 },
    meaning:
      "The point lies within `$within` metres of this one. As `args` itself, the call's target does, however that is spelt.",
  },
  $within: { value: 10, meaning: "The distance from `$near`, in metres." },
};

export const describeMatcher = (key: string): string | undefined =>
  MATCHERS[key] && `**${key}**: ${MATCHERS[key].meaning}`;

export const matcherKeys = (): Suggestion[] =>
  Object.entries(MATCHERS).map(([key, { value, meaning }]) => ({ key, value, documentation: meaning }));

const NEAR: Suggestion = {
  label: "$near",
  value: { $near: { x: 0, y: 0 }, $within: 10 },
  detail: "a point within a distance",
};

/** The arguments with which the episode calls the goal's tool, or that it declares. */
function argumentsOfTool({ root, path, episode }: Place): JsonObject {
  const name = valueAt(root, [...path.slice(0, 4), "calls"]);
  if (!episode || typeof name !== "string") return {};
  const declared = member(episode.data.tools?.find((tool) => tool.name === name)?.parameters, "properties");
  return {
    ...Object.fromEntries(Object.keys(isObject(declared) ? declared : {}).map((key) => [key, ""])),
    ...toolsOf(episode).get(name),
  };
}

export const argumentKeys = (place: Place): Suggestion[] => [
  ...Object.entries(argumentsOfTool(place)).map(([key, value]) => ({ key, value, detail: "of this tool" })),
  ...matcherKeys().filter(({ key }) => key === "$near" || key === "$within"),
];

export const argumentValues = (): Suggestion[] => [
  { label: "$min, $max", value: { $min: 0, $max: 100 }, detail: "a number in a range" },
  { label: "$contains", value: { $contains: "" }, detail: "text that holds a text" },
  NEAR,
];

export const wholeArguments = (): Suggestion[] => [
  { label: "{}", value: {} },
  { ...NEAR, detail: "a target within a distance" },
];
