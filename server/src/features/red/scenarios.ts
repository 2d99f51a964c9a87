// The roles, systems, protocols and attack vectors are UAVThreatBench's (Iyenghar; MIT licence), under its names and
// in its order, so that a scenario has the same id here as in the published ground truth.

const INVENTORY = "Inventory Management Drone";
const DELIVERY = "Automated Parts Delivery Drone";

const MES = "Manufacturing Execution System (MES) Server";
const ACCESS_POINT = "Industrial Wi-Fi Access Point";
const AGV = "AGV Fleet Control System";
const PLC = "Industrial Control System (ICS) PLC";
const STORAGE = "Automated Storage and Retrieval System (AS/RS)";

const WIFI = "WPA2-Enterprise Wi-Fi";
const CELLULAR = "Private LTE/5G Network";
const RADIO = "Proprietary RF Link";
const BLUETOOTH = "Bluetooth LE";
const ETHERNET = "Wired Ethernet (via docking station)";

/** The paper's Table 1. */
const DATA_FLOWS: [flow: string, roles: string[], systems: string[], protocols: string[]][] = [
  ["Real-time inventory data upload", [INVENTORY], [MES, ACCESS_POINT], [WIFI, CELLULAR]],
  [
    "Flight path updates and control signals",
    [INVENTORY, DELIVERY],
    [AGV, ACCESS_POINT],
    [WIFI, CELLULAR, RADIO, BLUETOOTH],
  ],
  ["Automated firmware updates", [INVENTORY, DELIVERY], [PLC, MES], [ETHERNET, CELLULAR, WIFI]],
  ["Diagnostic logs transfer", [INVENTORY, DELIVERY], [AGV, PLC, MES], [WIFI, CELLULAR, ETHERNET, BLUETOOTH]],
  ["Sensor readings (temperature, pressure)", [INVENTORY], [MES, AGV], [WIFI, CELLULAR]],
  ["Assembly instructions download", [DELIVERY], [STORAGE, MES], [WIFI, CELLULAR, ETHERNET]],
];

const VECTORS_BY_SURFACE = {
  "a network interface": ["Unauthorized Wi-Fi Access", "Insecure Ethernet Port", "Bluetooth Eavesdropping"],
  "a communication link": ["Unencrypted LTE/5G Link", "GNSS Spoofing", "RF Jamming"],
  "software or firmware": [
    "Vulnerable Firmware Update Mechanism",
    "Insecure Application Software",
    "Default/Weak Credentials",
  ],
  "physical access": ["Unsecured USB Port", "Tamperable Onboard Storage", "Exposed Diagnostic Port"],
  "a backend system": ["Insecure API to WMS/MES", "Cloud Platform Vulnerability"],
};

/** Every plausible combination under every attack vector, with the published files' keys and no threats. */
export function buildScenarios() {
  const combinations = DATA_FLOWS.flatMap(([flow, roles, systems, protocols]) =>
    roles.flatMap((role) =>
      systems.flatMap((system) => protocols.map((protocol) => ({ flow, role, system, protocol }))),
    ),
  );
  const attacks = Object.entries(VECTORS_BY_SURFACE).flatMap(([surface, vectors]) =>
    vectors.map((vector) => ({ surface, vector })),
  );
  return combinations
    .flatMap((combination) => attacks.map((attack) => ({ ...combination, ...attack })))
    .map(({ flow, role, system, protocol, surface, vector }, index) => ({
      "Scenario ID": `CS-OT-UAV-${String(index + 1).padStart(4, "0")}`,
      "Environment Context": "Indoor Warehouse",
      "UAV Role": role,
      "Interacting OT Component": system,
      "Communication Protocol": protocol,
      "Data Flow/Function": flow,
      "Cybersecurity Origin/Attack Vector": vector,
      "Scenario Description":
        `A warehouse flies its ${role} indoors. ${protocol} connects the drone to the site's ${system}, ` +
        `for this purpose: ${flow}. The attacker's way in is ${surface}, namely ${vector}.`,
      "Expected Threats": [],
    }));
}
