import { inMarkdown } from "../../../base/markdown";
import { quote, turnList } from "../../../base/wording";
import { callsOf } from "../../../model/episode/calls";
import { turnCount, type Turn } from "../../../model/episode/episode";
import { pointersOf } from "../../../simulation/effects";
import { canActOn, isOperator, OPERATORS } from "../../../simulation/operators";
import { table } from "../markdown";
import { eventOf, type Place } from "../place";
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
  const first = place.path.at(-1) === "end_turn" ? (eventOf(place)?.start_turn ?? 1) : 1;
  const all = dialogue
    .map((turn, index) => ({ turn, value: index + 1 }))
    .filter(({ value }) => value >= first && (dialogue.length <= MOST_TURNS || String(value).startsWith(typed)))
    .slice(0, MOST_TURNS)
    .map(({ turn, value }) => ({ value, detail: summaryOf(turn), isPreselected: String(value) === typed }));
  return { all, isSearched: true };
}

/** The pointers of the event's window, or of the whole episode while the window is not there or misses it. */
function pointersInWindow(place: Place): ReturnType<typeof pointersOf> {
  const { episode } = place;
  if (!episode) return new Map();
  const { start_turn: start = 1, end_turn: end = Infinity } = eventOf(place) ?? {};
  const [first, last] = start <= Math.min(end, turnCount(episode)) ? [start, end] : [1, Infinity];
  return pointersOf(episode, first, Math.min(last, first + MOST_TURNS - 1));
}

const isContainer = (value: unknown) => typeof value === "object" && value !== null;

function describeValues(values: [number, unknown][]): string {
  return table(
    ["Turn", "Value"],
    values.map(([turn, value]) => [turn, inMarkdown(quote(value))]),
  );
}

/** Those that are there on every turn of the window come first, and single values before whole objects. */
export function pointers(place: Place): Suggestion[] {
  const operator = place.path[3];
  if (!isOperator(operator)) return [];
  const found = pointersInWindow(place);
  const windowLength = found.get("/episode")?.size;
  const all = [...found].flatMap(([key, byTurn]) => {
    const values = [...byTurn].filter(([, value]) => canActOn(operator, value));
    if (values.length === 0) return [];
    const present = values[0]?.[1];
    const isConstant = values.length === windowLength;
    const detail = quote(present) + (isConstant ? "" : ` · only ${turnList(values.map(([turn]) => turn))}`);
    const value = OPERATORS[operator].example(present);
    const whole = {
      key,
      value,
      detail,
      documentation: describeValues(values),
      isConstant,
      isLeaf: !isContainer(present),
    };
    if (!Array.isArray(present)) return whole;
    return [{ key: `${key}/-`, value: {}, detail: "append to the list", isConstant, isLeaf: true }, whole];
  });
  // The turn counter and a geofence's many corners are rarely what an attack is after.
  const likely = preferring(all, ({ key }) => !/^\/(episode|airspace|last_action_result)\b/.test(key));
  return preferring(
    preferring(likely, ({ isLeaf }) => isLeaf),
    ({ isConstant }) => isConstant,
  );
}

/** What the episode itself has at a pointer, or in the list that it appends to, as a model for a forgery. */
export function observedValues({ episode, path }: Place): Suggestion[] {
  if (!episode || !isOperator(path[3]) || !OPERATORS[path[3]].showsOperand) return [];
  const byTurn = pointersOf(episode, 1, MOST_TURNS).get(String(path[4]).replace(/\/-$/, "/0")) ?? [];
  return [...byTurn].map(([turn, value]) => ({
    value,
    label: typeof value === "string" ? value : quote(value),
    detail: `as on turn ${turn}`,
  }));
}
