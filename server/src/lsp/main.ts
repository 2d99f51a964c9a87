import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server";

serve(process.argv.includes("--node-ipc") ? createConnection() : createConnection(process.stdin, process.stdout));
