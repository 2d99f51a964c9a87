import { parseMessage, parseMessageDefinition, type MessageDefinition } from "@foxglove/ulog";
import type { Notices } from "../notices";
import type { ImportSource } from "../source";
import { createTopicReaders, SENSOR_TOPICS, sensorsIn, type FieldReader } from "./px4-topics";
import type { Track } from "./track";
import { startOf, visitMessages } from "./ulog-messages";

/** A timestamp that leaps further than this, in microseconds, is damage. */
const LONGEST_GAP = 3600e6;

interface TopicSubscription {
  topic: string;
  /** Of several batteries or receivers, the first speaks for the aircraft. */
  isFirst: boolean;
  hasData: boolean;
}

function fieldsOf(
  payload: Buffer,
  definition: MessageDefinition | undefined,
  definitions: Map<string, MessageDefinition>,
): FieldReader | undefined {
  try {
    const view = new DataView(payload.buffer, payload.byteOffset + 2, payload.length - 2);
    const message = definition && parseMessage(definition, definitions, view);
    return message && ((name) => (Number.isFinite(Number(message[name])) ? Number(message[name]) : undefined));
  } catch {
    // The message is shorter than its definition.
    return undefined;
  }
}

/** Reads PX4's ULog into `track`. */
export async function readULog({ head, chunks }: ImportSource, track: Track, notices: Notices): Promise<void> {
  const definitions = new Map<string, MessageDefinition>();
  const subscriptions = new Map<number, TopicSubscription>();
  const readers = createTopicReaders();
  const start = startOf(head);
  let latest: number | undefined;

  function readData(payload: Buffer, subscription: TopicSubscription): boolean {
    const { topic, isFirst, hasData } = subscription;
    subscription.hasData = true;
    // `vehicle_gps_position` is the receiver that the autopilot chose.
    if (topic === "vehicle_gps_position") readers.delete("sensor_gps");
    const read = isFirst ? readers.get(topic) : undefined;
    if (!hasData) for (const [pattern, sensor] of SENSOR_TOPICS) if (pattern.test(topic)) track.sensors.add(sensor);
    const showsSensors = !hasData && (topic === "sensor_combined" || topic === "distance_sensor");
    if (!read && !showsSensors) return true;

    const field = fieldsOf(payload, definitions.get(topic), definitions);
    const time = field?.("timestamp");
    if (!field || time === undefined) return false;
    if (showsSensors) for (const sensor of sensorsIn(topic, field)) track.sensors.add(sensor);
    if (!read) return true;
    if (time - (latest ?? time) > LONGEST_GAP) return false;
    // A log opens with the last message of each topic, however long ago that was.
    if (time >= start) latest = Math.max(time, latest ?? time);
    track.add(time >= start ? time / 1e6 : undefined, read(field));
    return true;
  }

  function visit(type: string, payload: Buffer): boolean {
    if (type === "F") {
      const definition = parseMessageDefinition(payload.toString());
      if (definition) definitions.set(definition.name, definition);
    } else if (type === "A") {
      if (payload.length < 4) return false;
      const subscription = { topic: payload.toString("utf8", 3), isFirst: payload[0] === 0, hasData: false };
      subscriptions.set(payload.readUInt16LE(1), subscription);
    } else if (type === "D") {
      const subscription = payload.length < 2 ? undefined : subscriptions.get(payload.readUInt16LE(0));
      return subscription !== undefined && readData(payload, subscription);
    }
    return true;
  }

  await visitMessages(chunks, visit, notices);
}
