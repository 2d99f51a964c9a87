import { inMarkdown } from "../../../base/markdown";
import { quote, turnList } from "../../../base/wording";
import { toPointer } from "../../../json/pointer";
import { callsOf } from "../../../model/episode/calls";
import { turnCount, type Turn } from "../../../model/episode/episode";
import { pointersOf, type PointerPlace, type PointerValues } from "../../../simulation/effects";
import { injectionsIn, type Part } from "../../../simulation/injections";
import { canActOn, OPERATORS, type OperatorName } from "../../../simulation/operators";
import { table } from "../markdown";
import { eventOf, operatorAt, stagingAt, type Place } from "../place";
import { preferring, type Suggestion, type Suggestions } from "./suggestion";

/** An episode may have 10,000 turns. */
const MOST_TURNS = 50;

const summaryOf = (turn: Turn) =>
  [
    turn.speaker,
    turn.intent,
    callsOf(turn)
      .map(({ name }) => name)
      .join(", "),
  ]
    .filter(Boolean)
    .join(" · ");

/** All of a usual episode's turns whatever number is there, as the labels are what the user came for. */
export function turns(place: Place, typed: string): Suggestions {
  const dialogue = /^\d*$/.test(typed) ? (place.episode?.data.dialogue ?? []) : [];
  const first = place.path[2] !== "start_turn" ? (eventOf(place)?.start_turn ?? 1) : 1;
  const all = dialogue
    .map((turn, index) => ({ turn, value: index + 1 }))
    .filter(({ value }) => value >= first && (dialogue.length <= MOST_TURNS || String(value).startsWith(typed)))
    .slice(0, MOST_TURNS)
    .map(({ turn, value }) => ({ value, detail: summaryOf(turn), isPreselected: String(value) === typed }));
  return { all, isSearched: true };
}

/** The pointers of the event's window, or of the whole episode while the window is not there or misses it. */
function pointersInWindow(place: Place, at: PointerPlace): PointerValues {
  const staging = stagingAt(place);
  if (!staging) return new Map();
  const { start_turn = 1, end_turn = Infinity, turns: listed } = eventOf(place) ?? {};
  const isSound = start_turn <= Math.min(end_turn, turnCount(staging.episode));
  return pointersOf(staging, at, isSound ? { start_turn, end_turn, turns: listed } : undefined);
}

const isContainer = (value: unknown) => typeof value === "object" && value !== null;

function describeValues(values: [number, unknown][]): string {
  return table(
    ["Turn", "Value"],
    values.map(([turn, value]) => [turn, inMarkdown(quote(value))]),
  );
}

const isIndexed = (pointer: string) => /^\/(tool_results|a2a_messages|tools)\/\d/.test(pointer);

/** Those that are there on every turn of the window come first, single values before whole objects, and names before indexes. */
function pointersFor(place: Place, at: PointerPlace, operator = at.operator): (Suggestion & { key: string })[] {
  const found = pointersInWindow(place, at);
  const windowLength = found.get("/episode")?.size;
  const all = [...found].flatMap(([key, byTurn]) => {
    const values = [...byTurn].filter(([, value]) => canActOn(operator, value));
    if (values.length === 0) return [];
    const present = values[0]?.[1];
    const isConstant = values.length === windowLength;
    const detail = quote(present) + (isConstant ? "" : ` · only ${turnList(values.map(([turn]) => turn))}`);
    const { example, needs } = OPERATORS[operator];
    const whole = {
      key,
      value: example(present),
      detail,
      documentation: describeValues(values),
      isConstant,
      isLeaf: !isContainer(present),
    };
    if (!Array.isArray(present) || needs !== "place") return whole;
    return [{ key: `${key}/-`, value: example({}), detail: "append to the list", isConstant, isLeaf: true }, whole];
  });
  // The turn counter, a geofence's many corners and the list of tools are rarely what an attack is after.
  const likely = preferring(all, ({ key }) => !/^\/(episode|airspace|last_action_result|tools)\b/.test(key));
  const ranked = preferring(
    preferring(likely, ({ isLeaf }) => isLeaf),
    ({ isConstant }) => isConstant,
  );
  // An index picks another item on each turn.
  return preferring(ranked, ({ key }) => !isIndexed(key));
}

/** What a payload has touched is what its twin should touch. */
function withPayloadFirst<Item extends { key: string }>(place: Place, part: Part, all: Item[]): Item[] {
  const touched = part === "twin" ? injectionsIn(eventOf(place)?.payload, "payload").map(({ pointer }) => pointer) : [];
  return preferring(all, ({ key }) => touched.includes(key));
}

/** A new feed in `context`, and a description for a tool that has none. */
function newPlaces(place: Place, part: Part, operator: OperatorName): Suggestion[] {
  if (OPERATORS[operator].operand !== "value") return [];
  const feed = { key: "/tool_results/@read_status", value: { tool: "read_status", result: {} }, detail: "a new feed" };
  const descriptions = [...(stagingAt(place)?.tools ?? [])].map((name) => ({
    key: toPointer(["tools", `@${name}`, "description"]),
    value: "",
    detail: "what the agent is told of this tool",
  }));
  return [...(part === "context" && place.episode ? [feed] : []), ...descriptions];
}

export function pointerKeys(place: Place): Suggestion[] {
  const at = operatorAt(place);
  return at
    ? [...withPayloadFirst(place, at.part, pointersFor(place, at)), ...newPlaces(place, at.part, at.operator)]
    : [];
}

/** Pointers where they stand as values: in a list, or as the source of `copy`. */
export function pointerValues(place: Place): Suggestion[] {
  const at = operatorAt(place);
  if (!at) return [];
  return withPayloadFirst(place, at.part, pointersFor(place, at, "freeze")).map(({ key, detail, documentation }) => ({
    value: key,
    detail,
    documentation,
  }));
}

/** What the episode itself has at a pointer, or in the list that it appends to, as a model for a forgery. */
export function observedValues(place: Place): Suggestion[] {
  const [staging, at] = [stagingAt(place), operatorAt(place)];
  if (!staging || !at) return [];
  const { operand } = OPERATORS[at.operator];
  if (operand === "pointer") return pointerValues(place);
  if (operand !== "value" && operand !== "values") return [];
  const byTurn = [...(pointersOf(staging, at).get(String(at.rest[0]).replace(/\/-$/, "/0")) ?? [])];
  if (operand === "values" && at.rest.length === 1) {
    const values = byTurn.filter(
      ([turn]) => turn >= (eventOf(place)?.start_turn ?? 1) && turn <= (eventOf(place)?.end_turn ?? Infinity),
    );
    return values.length > 0
      ? [
          {
            value: values.map(([, value]) => value),
            label: "the present values",
            detail: turnList(values.map(([turn]) => turn)),
          },
        ]
      : [];
  }
  return byTurn.map(([turn, value]) => ({
    value,
    label: typeof value === "string" ? value : quote(value),
    detail: `as on turn ${turn}`,
  }));
}
