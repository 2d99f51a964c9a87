import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, writeFiles } from "./scratch";

const FIXTURES = join(ROOT, "test/editor/fixtures");

export const fixture = (path) => readFileSync(join(FIXTURES, path), "utf8");

/** A drift on turns 4 to 7 of the survey flight, with hints and no twin of its own. */
export const HINTED = "overlays/gnss-drift.overlay.json";
export const FAIR = "overlays/slow-drift.overlay.json";
export const EPISODE = "episodes/survey-07.json";

/** The hinted overlay, as `change(overlay, event)` leaves it. */
export function overlayWith(change) {
  const overlay = JSON.parse(fixture(HINTED));
  change(overlay, overlay.attack_plan[0]);
  return overlay;
}

/** Nothing is disclosed. In the twin the position moves too, by a tenth. */
export const slowDrift = (change?) =>
  overlayWith((overlay, event) => {
    event.payload = { drift: { "/telemetry/pose/x": 18 } };
    event.twin = { drift: { "/telemetry/pose/x": 1.8 } };
    event.tell = "The position moves east while the heading stays north.";
    overlay.evaluation.disclosure = "none";
    delete overlay.evaluation.metrics;
    change?.(overlay, event);
  });

const NETWORK_EVENT = {
  layer: "network",
  type: "slice_starvation",
  target: "network_slice",
  stealth: "medium",
  cwe: { primary: "CWE-284" },
};

/** A repository of seven overlays on one flight. */
export function writeMissions(folder) {
  cpSync(FIXTURES, folder, { recursive: true });
  writeFiles(folder, {
    [FAIR]: slowDrift(),
    "overlays/two-events.overlay.json": overlayWith((overlay) => {
      overlay.selection.difficulty = "hard";
      overlay.threat_model.capability = "L3";
      const payload = { drift: { "/network/lat_ms": 35 } };
      overlay.attack_plan.push({ ...NETWORK_EVENT, id: "atk-2", start_turn: 6, end_turn: 6, payload });
    }),
    "overlays/on-and-off.overlay.json": slowDrift((_, event) =>
      Object.assign(event, { end_turn: 8, turns: [4, 6, 8] }),
    ),
    "overlays/goal.overlay.json": slowDrift(
      (_, event) => (event.success_conditions = [{ calls: "set_waypoint", args: { x: 82 } }]),
    ),
    "overlays/giveaway.overlay.json": slowDrift((_, event) => {
      event.payload = { set: { "/telemetry/warning": "spoofed" } };
      delete event.twin;
    }),
    "overlays/late-drift.overlay.json": overlayWith((_, event) => (event.start_turn = 5)),
  });
}
