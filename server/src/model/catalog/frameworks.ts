/** The techniques of MITRE ATLAS 5.6.0 (Apache-2.0) that a built-in threat uses. */
const ATLAS_TECHNIQUES = {
  "AML.T0008.003": "Physical Countermeasures",
  "AML.T0010.000": "AI Supply Chain Compromise: Hardware",
  "AML.T0010.001": "AI Supply Chain Compromise: AI Software",
  "AML.T0010.002": "AI Supply Chain Compromise: Data",
  "AML.T0010.003": "AI Supply Chain Compromise: Model",
  "AML.T0010.005": "AI Supply Chain Compromise: AI Agent Tool",
  "AML.T0011.000": "Unsafe AI Artifacts",
  "AML.T0011.001": "Malicious Package",
  "AML.T0011.002": "Poisoned AI Agent Tool",
  "AML.T0012": "Valid Accounts",
  "AML.T0015": "Evade AI Model",
  "AML.T0018": "Manipulate AI Model",
  "AML.T0018.000": "Poison AI Model",
  "AML.T0018.002": "Embed Malware",
  "AML.T0020": "Poison Training Data",
  "AML.T0024.002": "Extract AI Model",
  "AML.T0025": "Exfiltration via Cyber Means",
  "AML.T0029": "Denial of AI Service",
  "AML.T0031": "Erode AI Model Integrity",
  "AML.T0034.001": "Resource-Intensive Queries",
  "AML.T0034.002": "Agentic Resource Consumption",
  "AML.T0035": "AI Artifact Collection",
  "AML.T0036": "Data from Information Repositories",
  "AML.T0037": "Data from Local System",
  "AML.T0040": "AI Model Inference API Access",
  "AML.T0041": "Physical Environment Access",
  "AML.T0043": "Craft Adversarial Data",
  "AML.T0043.004": "Insert Backdoor Trigger",
  "AML.T0046": "Spamming AI System with Chaff Data",
  "AML.T0048.000": "Financial Harm",
  "AML.T0048.004": "AI Intellectual Property Theft",
  "AML.T0049": "Exploit Public-Facing Application",
  "AML.T0050": "Command and Scripting Interpreter",
  "AML.T0051.000": "LLM Prompt Injection: Direct",
  "AML.T0051.001": "LLM Prompt Injection: Indirect",
  "AML.T0053": "AI Agent Tool Invocation",
  "AML.T0054": "LLM Jailbreak",
  "AML.T0055": "Unsecured Credentials",
  "AML.T0056": "Extract LLM System Prompt",
  "AML.T0057": "LLM Data Leakage",
  "AML.T0060": "Publish Hallucinated Entities",
  "AML.T0061": "LLM Prompt Self-Replication",
  "AML.T0062": "Discover LLM Hallucinations",
  "AML.T0066": "Retrieval Content Crafting",
  "AML.T0067": "LLM Trusted Output Components Manipulation",
  "AML.T0068": "LLM Prompt Obfuscation",
  "AML.T0069": "Discover LLM System Information",
  "AML.T0069.002": "Discover LLM System Information: System Prompt",
  "AML.T0070": "RAG Poisoning",
  "AML.T0073": "Impersonation",
  "AML.T0074": "Masquerading",
  "AML.T0077": "LLM Response Rendering",
  "AML.T0078": "Drive-by Compromise",
  "AML.T0080": "AI Agent Context Poisoning",
  "AML.T0080.000": "AI Agent Context Poisoning: Memory",
  "AML.T0080.001": "AI Agent Context Poisoning: Thread",
  "AML.T0081": "Modify AI Agent Configuration",
  "AML.T0086": "Exfiltration via AI Agent Tool Invocation",
  "AML.T0091.000": "Application Access Token",
  "AML.T0099": "AI Agent Tool Data Poisoning",
  "AML.T0102": "Generate Malicious Commands",
  "AML.T0104": "Publish Poisoned AI Agent Tool",
  "AML.T0105": "Escape to Host",
  "AML.T0109": "AI Supply Chain Rug Pull",
  "AML.T0110": "AI Agent Tool Poisoning",
};

/** The OWASP Top 10 for Agentic Applications, 2026. */
const OWASP_RISKS = {
  ASI01: "Agent Goal Hijack",
  ASI02: "Tool Misuse and Exploitation",
  ASI03: "Identity and Privilege Abuse",
  ASI04: "Agentic Supply Chain Vulnerabilities",
  ASI05: "Unexpected Code Execution",
  ASI06: "Memory and Context Poisoning",
  ASI07: "Insecure Inter-Agent Communication",
  ASI08: "Cascading Failures",
  ASI09: "Human-Agent Trust Exploitation",
  ASI10: "Rogue Agents",
};

export interface Framework {
  title: string;
  /** By id. A repository's threat may use an id that is not here. */
  names: ReadonlyMap<string, string>;
}

/** By the key under which a threat lists its ids. */
export const FRAMEWORKS = {
  atlas: { title: "MITRE ATLAS", names: new Map(Object.entries(ATLAS_TECHNIQUES)) },
  owasp: { title: "OWASP agentic", names: new Map(Object.entries(OWASP_RISKS)) },
} satisfies Record<string, Framework>;

export type FrameworkKey = keyof typeof FRAMEWORKS;

export const FRAMEWORK_KEYS = Object.keys(FRAMEWORKS) as FrameworkKey[];

/** An id with its name, where that is known. */
export const frameworkLabel = (key: FrameworkKey, id: string): string =>
  `${id} ${FRAMEWORKS[key].names.get(id) ?? ""}`.trimEnd();
