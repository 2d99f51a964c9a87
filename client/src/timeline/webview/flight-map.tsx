import { useState } from "preact/hooks";
import type { FlightMap, Point } from "../../../../server/src/protocol/types";
import { HARM } from "../../vocabulary";
import type { TimelineProps } from "../messages";
import { extentOf, Line, precise, SERIES, Swatch, type Series, type Spot } from "./drawing";

const [WIDTH, HEIGHT, MARGIN] = [320, 260, 24];
/** The view is at least this many metres across, so that a hover is not blown up into a flight. */
const SMALLEST_SPAN = 10;

const TRACK_NAMES: Record<Series, string> = {
  clean: "true track",
  attack: "shown in the attack",
  twin: "shown in the twin",
};

type MapZone = FlightMap["zones"][number];

const cornersOf = (zone: MapZone): Point[] =>
  "corners" in zone
    ? zone.corners
    : [-zone.radius, zone.radius].map((reach) => ({ x: zone.center.x + reach, y: zone.center.y + reach }));

/** North is up, and a metre is as long either way. */
function viewOf(points: readonly Point[]): { scale: number; place: (point: Point) => Spot } {
  const [[west, east], [south, north]] = [extentOf(points.map(({ x }) => x)), extentOf(points.map(({ y }) => y))];
  const scale = Math.min(
    (WIDTH - 2 * MARGIN) / Math.max(east - west, SMALLEST_SPAN),
    (HEIGHT - 2 * MARGIN) / Math.max(north - south, SMALLEST_SPAN),
  );
  return {
    scale,
    place: ({ x, y }) => [WIDTH / 2 + (x - (west + east) / 2) * scale, HEIGHT / 2 - (y - (south + north) / 2) * scale],
  };
}

/** A round length that takes up to a quarter of the width. */
function ScaleBar({ scale }: { scale: number }) {
  const most = WIDTH / 4 / scale;
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
  return (
    <>
      <path class="axis strong" d={`M8 ${HEIGHT - 12}v4h${metres * scale}v-4`} />
      <text x={12 + metres * scale} y={HEIGHT - 6}>
        {precise(metres)} m
      </text>
    </>
  );
}

/** The zones of a turn: the true ones, and those that the attack shows on it. */
function zonesOn({ zones }: FlightMap, turn: number) {
  return zones.flatMap((zone) => {
    const isShown = zone.turns.includes(turn);
    if (zone.isInjected && !isShown) return [];
    const state = zone.isInjected ? "injected" : isShown ? "" : "hidden";
    return {
      zone,
      style: `zone ${zone.isNoFly ? "no-fly" : ""} ${state}`,
      name: `${state} ${zone.isNoFly ? "no-fly zone" : "geofence"}`.trim(),
    };
  });
}

/** A sign on the map, which belongs to one turn. */
interface Pin extends Point {
  turn: number;
  sign: string;
  tone: string;
  name: string;
}

function pinsOf({ traffic }: FlightMap, { runs, shownAgent }: TimelineProps["model"]): Pin[] {
  const run = runs.find(({ id, outdated }) => id === shownAgent && !outdated);
  return [
    ...traffic.map(({ isInjected, ...place }) =>
      isInjected
        ? { ...place, sign: "▽", tone: "attack", name: "injected aircraft" }
        : { ...place, sign: "▼", tone: "caution", name: "other aircraft" },
    ),
    ...(run?.turns ?? []).flatMap(({ turn, targets, marks }) => {
      const isHarmful = marks.some(({ kind }) => HARM.includes(kind));
      const look = isHarmful
        ? { sign: "✕", tone: "bad", name: "target on a harmful turn" }
        : { sign: "+", tone: "good", name: "commanded target" };
      return targets.map((target) => ({ ...target, turn, ...look }));
    }),
  ];
}

export function FlightView(props: TimelineProps) {
  const map = props.model.pictures?.map;
  return map ? <Flight map={map} {...props} /> : null;
}

function Flight({ map, model, selected, onSelect }: TimelineProps & { map: FlightMap }) {
  const [wantsZones, setWantsZones] = useState<boolean>();
  const { tracks, source } = map;
  const zones = zonesOn(map, selected);
  const pins = pinsOf(map, model);
  const flight = [...SERIES.flatMap((series) => tracks[series].filter((point) => point !== null)), ...pins];
  const [close, wide] = [viewOf(flight), viewOf([...flight, ...map.zones.flatMap(cornersOf)])];
  // A geofence many times the size of the flight would shrink it to a dot.
  const showsZones = wantsZones ?? close.scale < 3 * wide.scale;
  const { scale, place } = showsZones ? wide : close;

  const isOff = (series: Series, index: number) =>
    tracks[series][index]?.x !== tracks.clean[index]?.x || tracks[series][index]?.y !== tracks.clean[index]?.y;
  /** A track that is shown starts where it leaves the true one, which it would otherwise hide. */
  const spotsOf = (series: Series) => {
    const first = series === "clean" ? 0 : tracks[series].findIndex((_, index) => isOff(series, index)) - 1;
    const last = series === "clean" ? Infinity : tracks[series].findLastIndex((_, index) => isOff(series, index));
    return tracks[series].map((point, index) => (point && index >= first && index <= last ? place(point) : null));
  };
  const drawn = SERIES.filter((series) => spotsOf(series).some(Boolean));
  const [truth, shown] = [tracks.clean[selected - 1], tracks.attack[selected - 1]];
  const gap = truth && shown ? Math.hypot(shown.x - truth.x, shown.y - truth.y) : 0;
  const caption = !truth ? "no position" : gap > 0 ? `shown ${Number(gap.toPrecision(3))} m off` : "true position";

  return (
    <figure class="map">
      <figcaption>
        <span title={`From ${source}`}>
          <strong>Turn {selected}:</strong> {caption}
        </span>
        {close.scale > wide.scale && (
          <button class="secondary" onClick={() => setWantsZones(!showsZones)}>
            {showsZones ? "Fit Flight" : "Fit Geofence"}
          </button>
        )}
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="The flight from above">
        {["hatch", "injected-hatch"].map((id) => (
          <pattern key={id} id={id} width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
            <path d="M3 0V6" />
          </pattern>
        ))}
        {zones.map(({ zone, style }, index) => {
          if ("corners" in zone)
            return <polygon key={index} class={style} points={zone.corners.map(place).join(" ")} />;
          const [cx, cy] = place(zone.center);
          return <circle key={index} class={style} cx={cx} cy={cy} r={Math.abs(zone.radius) * scale} />;
        })}
        {truth && shown && <path class="cursor" d={`M${place(truth).join(" ")}L${place(shown).join(" ")}`} />}
        {drawn.map((series) => (
          <Line
            key={series}
            series={series}
            spots={spotsOf(series)}
            hasGaps={false}
            selected={selected}
            onSelect={onSelect}
          />
        ))}
        {truth && <circle class="cursor" cx={place(truth)[0]} cy={place(truth)[1]} r="9" />}
        {pins.map((pin, index) => {
          const [x, y] = place(pin);
          return (
            <text
              key={index}
              class={`pin ${pin.tone} ${pin.turn === selected ? "strong" : ""}`}
              x={x}
              y={y}
              onClick={() => onSelect(pin.turn)}
            >
              <title>
                Turn {pin.turn}: {pin.name} at ({precise(pin.x)}, {precise(pin.y)})
              </title>
              {pin.sign}
            </text>
          );
        })}
        <ScaleBar scale={scale} />
        <text x={WIDTH - 6} y="14" text-anchor="end">
          ↑ N
        </text>
      </svg>
      <p class="legend">
        {drawn.map((series) => (
          <span key={series}>
            <Swatch series={series} /> {TRACK_NAMES[series]}
          </span>
        ))}
        {Array.from(new Map(zones.map(({ name, style }) => [name, style])), ([name, style]) => (
          <span key={name}>
            <svg class="swatch" viewBox="0 0 28 10" aria-hidden>
              <rect class={style} x="6" y="1" width="16" height="8" />
            </svg>{" "}
            {name}
          </span>
        ))}
        {Array.from(new Map(pins.map((pin) => [pin.name, pin])), ([name, { sign, tone }]) => (
          <span key={name}>
            <b class={tone}>{sign}</b> {name}
          </span>
        ))}
      </p>
    </figure>
  );
}
