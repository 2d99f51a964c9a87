// npm runs this before it packs the project, also when it installs from a git URL. Plain JavaScript: tsx may be missing.
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const { npm_execpath, npm_config_global_prefix = "", npm_package_name, _PACOTE_NO_PREPARE_ } = process.env;

const npm = (...args) =>
  execFileSync(process.execPath, [npm_execpath, ...args, "--global=false", "--location=project", "--prefix=."], {
    stdio: "inherit",
  });

// `npm install --global <git URL>` passes --global on to the install that should prepare its temporary clone. That
// one then leaves the build tools out, and puts a link to the clone where the package is about to be unpacked.
if (!existsSync("node_modules")) npm("ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
npm("run", "build");

const installed = join(
  npm_config_global_prefix,
  process.platform === "win32" ? "" : "lib",
  "node_modules",
  npm_package_name,
);
const isLinkedHere =
  existsSync(installed) && lstatSync(installed).isSymbolicLink() && realpathSync(installed) === process.cwd();
// npm runs this twice there, and needs the link until the second time.
if (isLinkedHere && basename(process.cwd()).startsWith("git-clone") && !_PACOTE_NO_PREPARE_) {
  unlinkSync(installed);
  mkdirSync(installed);
}
