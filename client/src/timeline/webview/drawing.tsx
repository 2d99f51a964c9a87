import type { NumberChart } from "../../../../server/src/protocol/types";

// What the map and the charts share. Each side has a dash and a shape of its own, so none is told by colour alone.

export type Series = Exclude<keyof NumberChart, "pointer">;

/** In the order in which they are drawn. */
export const SERIES: readonly Series[] = ["clean", "twin", "attack"];

/** More markers than this would hide their line. */
const MOST_MARKERS = 40;

export type Spot = readonly [x: number, y: number];

export const compact = (value: number): string =>
  value.toLocaleString("en", { notation: "compact", maximumFractionDigits: value < 10 || value >= 1000 ? 1 : 0 });

export const precise = (value: number): string => String(Number(value.toPrecision(7)));

export function extentOf(values: readonly number[]): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

export function Marker({ series, at: [x, y], size = 3 }: { series: Series; at: Spot; size?: number }) {
  if (series === "clean") return <circle class="marker" cx={x} cy={y} r={size * 0.75} />;
  if (series === "twin") return <rect class="marker" x={x - size} y={y - size} width={2 * size} height={2 * size} />;
  const reach = size * 1.3;
  return <path class="marker" d={`M${x} ${y - reach}l${reach} ${reach}l${-reach} ${reach}l${-reach} ${-reach}z`} />;
}

interface LineProps {
  series: Series;
  /** One for each turn. */
  spots: readonly (Spot | null)[];
  /** Whether the line breaks at a turn without a spot. */
  hasGaps?: boolean;
  selected: number;
  onSelect?: (turn: number) => void;
}

export function Line({ series, spots, hasGaps = true, selected, onSelect }: LineProps) {
  const first = spots.findIndex(Boolean);
  const steps = spots.map((spot, index) =>
    spot ? `${index === first || (hasGaps && !spots[index - 1]) ? "M" : "L"}${spot.join(" ")}` : "",
  );
  const isMarked = (turn: number) => spots.length <= MOST_MARKERS || turn === selected;
  return (
    <g class={`series of-${series}`}>
      <path class="line" d={steps.join("")} />
      {spots.map(
        (spot, index) =>
          spot &&
          isMarked(index + 1) && (
            <g key={index} onClick={() => onSelect?.(index + 1)}>
              <title>Turn {index + 1}</title>
              <Marker series={series} at={spot} size={index + 1 === selected ? 4.5 : 2.6} />
            </g>
          ),
      )}
    </g>
  );
}

/** A series' line and shape, for a legend. */
export function Swatch({ series }: { series: Series }) {
  return (
    <svg class={`swatch series of-${series}`} viewBox="0 0 28 10" aria-hidden>
      <path class="line" d="M0 5H28" />
      <Marker series={series} at={[14, 5]} />
    </svg>
  );
}
