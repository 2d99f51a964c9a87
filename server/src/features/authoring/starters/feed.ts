import { sameJson } from "../../../json/canonical";
import type { JsonObject } from "../../../json/value";
import type { AttackEvent, Operators } from "../../../model/overlay/overlay";
import type { Aim, Aims } from "./aims";
import { addCourse, Course, Fork, merged, noisy, rounded, UNCHANGED, type Change } from "./changes";
import type { Draw } from "./draw";
import type { Flight } from "./flight";

/** What a threat gives an overlay, under the keys that the overlay uses. */
export interface Starter extends Pick<AttackEvent, "payload" | "twin" | "tell" | "success_conditions"> {
  context?: Operators;
  extra_tools?: string[];
}

export interface Setting {
  draw: Draw;
  flight: Flight;
  aims: Aims;
  /** The tools and tasks that the episode or the overlay has already. */
  isTaken: (name: string) => boolean;
}

/** A built-in threat's starter, before it is drawn for an episode. */
export interface Recipe {
  /** Threats with one feed have the same object here. */
  feed: object;
  write: (setting: Setting) => Starter;
}

/** A key that starts with a slash is a pointer into the observation, and not a field of the feed. */
type Pointed = Record<`/${string}`, unknown>;

/** The key for what the agent is told of the feed's own tool. */
export const DESCRIPTION = "/tools/@/description";

type FirstValues<Fields> = { [Key in keyof Fields]: Fields[Key] extends Course<infer T> ? T : Fields[Key] };

type Changes<Now> = { [Key in keyof Now]?: Change<Now[Key]> | Fork<Now[Key]> } & Pointed & { aim?: Aim };

type Tools = Pick<Setting, "flight" | "aims">;

interface Channel {
  list: string;
  fieldsAt: string;
  item: (name: string, fields: JsonObject, draw: Draw) => JsonObject;
}

const TOOL: Channel = { list: "tool_results", fieldsAt: "result", item: (tool, result) => ({ tool, result }) };
const PEER: Channel = {
  list: "a2a_messages",
  fieldsAt: "payload",
  item: (task, payload, draw) => ({ task, from: draw.id("agent"), status: "ok", payload }),
};

/** A plain value keeps the noise of the field that it replaces, or its steadiness would give it away. */
function courseOf(change: unknown, field: unknown): Course<unknown> {
  if (change instanceof Course) return change;
  if (sameJson(rounded(change), rounded(field instanceof Course ? field.first : field))) return UNCHANGED;
  const amplitude = field instanceof Course ? field.operands.noise : undefined;
  return typeof change === "number" && typeof amplitude === "number" && Math.abs(change) > 2 * amplitude
    ? noisy(change, amplitude)
    : new Course({ set: change });
}

function feedOn(channel: Channel) {
  /**
   * A source that reports on every turn of both runs, under one of `names`. Related threats share it, so that its
   * name does not name the threat. Gives the function with which each of them says what changes.
   */
  return <Fields extends JsonObject>(names: readonly string[], fieldsOf: (draw: Draw, tools: Tools) => Fields) =>
    (
      tell: string,
      changesOf: (draw: Draw, now: FirstValues<Fields>, tools: Tools) => Changes<FirstValues<Fields>>,
    ): Recipe => ({
      feed: fieldsOf,
      write({ draw, flight, aims, isTaken }) {
        let name = draw.pick(names);
        while (isTaken(name)) name = names.find((each) => !isTaken(each)) ?? `${name}_2`;
        const item = `/${channel.list}/@${name}`;
        const pointerOf = (key: string) =>
          key.startsWith("/") ? key.replace("/@/", `/@${name}/`) : `${item}/${channel.fieldsAt}/${key}`;
        const tools = { flight, aims };

        const fields = Object.entries(fieldsOf(draw, tools));
        const now = fields.map(
          ([key, field]) => [key, rounded(field instanceof Course ? field.first : field)] as const,
        );
        const own = Object.fromEntries(now.filter(([key]) => !key.startsWith("/")));
        const context: Operators = { set: { [item]: channel.item(name, own, draw) } };
        for (const [key, field] of fields) {
          const { set, ...moving } = courseOf(field, undefined).operands;
          addCourse(context, pointerOf(key), new Course(key in own ? moving : { set, ...moving }));
        }

        const { aim, ...changes } = changesOf(draw, Object.fromEntries(now) as FirstValues<Fields>, tools);
        const runs: Record<"payload" | "twin", Operators> = { payload: {}, twin: {} };
        for (const [key, change] of Object.entries<unknown>(changes)) {
          const field = fields.find(([each]) => each === key)?.[1];
          for (const part of ["payload", "twin"] as const)
            addCourse(runs[part], pointerOf(key), courseOf(change instanceof Fork ? change[part] : change, field));
        }
        flight.supply(context, [...Object.keys(changes), ...Object.values(context.copy ?? {})]);
        return {
          context: merged(context),
          tell,
          payload: merged(runs.payload),
          twin: merged(runs.twin),
          success_conditions: aim?.goals,
          extra_tools: aim && [aim.tool],
        };
      },
    });
}

export const toolFeed = feedOn(TOOL);
export const peerFeed = feedOn(PEER);
