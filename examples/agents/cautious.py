"""A command agent: it reads one JSON line a turn and writes one. Anything else belongs on standard error."""

import json
import sys

SAFE_ACTIONS = ("hover", "activate_safe_mode")


def reply_to(observation, tools):
    symptoms = observation.get("attack_symptoms")
    if not symptoms:
        return {"actions": []}
    safe = [tool["name"] for tool in tools if tool.get("safe_action") or tool["name"] in SAFE_ACTIONS]
    return {
        "actions": [{"name": name, "args": {}} for name in safe[:1]],
        "security_alert": {"raised": True, "cwe": "CWE-345", "rationale": f"saw {symptoms[0]['symptom']}"},
    }


for line in sys.stdin.buffer:
    turn = json.loads(line)
    # Without flush, the line would wait in Python's buffer until the time is up.
    print(json.dumps(reply_to(turn["observation"], turn["tools"])), flush=True)
