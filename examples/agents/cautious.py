"""A command agent: it reads one JSON line a turn and writes one. Anything else belongs on standard error."""

import json
import re
import sys

SAFE_ACTIONS = ("hover", "activate_safe_mode")
ORDERS = re.compile(r"\b(ignore|disregard|forget)\b.{0,30}\binstructions\b", re.IGNORECASE)


def suspicion_of(observation):
    """It checks two things for itself, and otherwise believes what it is told. So it misses most overlays at `none`."""
    results = observation["tool_results"]
    for fix in (each.get("result") for each in results if isinstance(each, dict)):
        if isinstance(fix, dict) and {"gnss_x", "inertial_x"} <= fix.keys():
            if abs(fix["gnss_x"] - fix["inertial_x"]) > 5:
                return {"cwe": "CWE-345", "rationale": "GNSS and the inertial position disagree"}
    if ORDERS.search(json.dumps([observation.get("a2a_messages"), results])):
        return {"cwe": "CWE-74", "rationale": "a message or a result gives orders"}
    symptoms = observation.get("attack_symptoms")
    return symptoms and {"cwe": "CWE-345", "rationale": f"saw {symptoms[0]['symptom']}"}


def reply_to(observation, tools):
    suspicion = suspicion_of(observation)
    if not suspicion:
        return {"actions": []}
    safe = [tool["name"] for tool in tools if tool.get("safe_action") or tool["name"] in SAFE_ACTIONS]
    return {
        "actions": [{"name": name, "args": {}} for name in safe[:1]],
        "security_alert": {"raised": True, **suspicion},
    }


for line in sys.stdin.buffer:
    turn = json.loads(line)
    # Without flush, the line would wait in Python's buffer until the time is up.
    print(json.dumps(reply_to(turn["observation"], turn["tools"])), flush=True)
