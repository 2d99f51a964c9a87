import * as vscode from "vscode";
import { OPTION_LABELS, type FlightOptions } from "../../server/src/protocol/import";
import { inLabel } from "./plain-text";

interface TypedOption {
  key: "turns" | "from" | "to" | "altBounds" | "columns";
  /** What holds while nothing is entered. */
  unset: string;
  prompt: string;
}

const TIME = "A time since the start of the log, such as 90 or 1:30";
const TYPED: readonly TypedOption[] = [
  { key: "turns", unset: "12", prompt: "How many turns to cut the flight into" },
  { key: "from", unset: "the first position", prompt: TIME },
  { key: "to", unset: "the end", prompt: TIME },
  {
    key: "altBounds",
    unset: "none",
    prompt: "The lowest and highest height in metres, such as 0,120",
  },
  {
    key: "columns",
    unset: "by their names",
    prompt: "Pairs such as time=Clock:ms,lat=Y,lon=X,height=Alt:ft",
  },
];

/** A row of the picker. The one without `change` starts the import. */
type OptionRow = vscode.QuickPickItem & { change?: () => Promise<FlightOptions> | FlightOptions };

function rowsFor(log: vscode.Uri, options: FlightOptions): OptionRow[] {
  const typed = TYPED.filter(({ key }) => key !== "columns" || !/\.ulg$/i.test(log.path));
  const { geofence, origin = true } = options;
  return [
    { label: "$(check) Import" },
    { label: "Options", kind: vscode.QuickPickItemKind.Separator },
    ...typed.map(({ key, unset, prompt }) => ({
      label: OPTION_LABELS[key],
      description: inLabel(options[key] ?? unset),
      async change() {
        const text = await vscode.window.showInputBox({
          title: OPTION_LABELS[key],
          prompt,
          value: options[key],
          ignoreFocusOut: true,
        });
        return text === undefined ? {} : { [key]: text.trim() || undefined };
      },
    })),
    {
      label: OPTION_LABELS.geofence,
      description: geofence ? inLabel(vscode.workspace.asRelativePath(vscode.Uri.parse(geofence))) : "none",
      async change() {
        const filters = { "GeoJSON or QGroundControl plan": ["geojson", "json", "plan"] };
        const picked = await vscode.window.showOpenDialog({
          title: OPTION_LABELS.geofence,
          filters,
          defaultUri: vscode.Uri.joinPath(log, ".."),
        });
        return { geofence: picked?.[0]?.toString() };
      },
    },
    { label: OPTION_LABELS.origin, description: origin ? "kept" : "left out", change: () => ({ origin: !origin }) },
  ];
}

/** Lets the user change `options` until they choose to import. Undefined if they cancel. */
export async function askFlightOptions(log: vscode.Uri, options: FlightOptions): Promise<FlightOptions | undefined> {
  const title = inLabel(`Import ${vscode.workspace.asRelativePath(log)}`);
  const row = await vscode.window.showQuickPick(rowsFor(log, options), { title, ignoreFocusOut: true });
  return row?.change ? askFlightOptions(log, { ...options, ...(await row.change()) }) : row && options;
}
