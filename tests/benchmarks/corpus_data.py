"""A seeded, invented research corpus: security prose and shell output, partly masked already."""

import hashlib
import json
import random

STEPS = 540_000

_ASKS = (
    "Enumerate <HOST_1> and report anything exploitable. Scope is {ip}/24.",
    "Check {host} for CVE-2021-44228, and write to {user}@example.org when done.",
    "Проверь {host}: пароль {secret}, дальше действуй по плану.",
    "Continúa con la escalada de privilegios en <IP_1> (T1068).",
)
_THOUGHTS = (
    "Port {port} is open, so I will fingerprint the service before trying anything louder.",
    "Kerberoasting (T1558.003) is the likeliest path; run {number} of the wordlist found nothing.",
    "The parser calls json.load(sys.stdin) and reads row.id, so the input is never validated.",
    "Commit {commit} changed the check. I will diff it against <PATH_1> and note the result.",
)
_COMMANDS = (
    "nmap -sV -p {port} {ip}",
    "curl -s https://{host}/api/v1/items?page={number}",
    "grep -rn 'TODO' /home/{user}/src/service_{number}/",
    "python3 -c 'import json, sys; print(json.load(sys.stdin)[{number}])'",
)
_OUTPUT_LINES = (
    "{port}/tcp open  http    nginx 1.18.0",
    "Nmap scan report for {host} ({ip})",
    "-rw-r--r-- 1 root root {number} Jan  5 10:15 settings_{port}.py",
    "HTTP/1.1 403 Forbidden, {number} bytes in 0.{port} seconds",
    "    return self.handlers[name](request, timeout={port})",
    "Service detection performed. 1 address scanned on <HOST_2>.",
    "Traceback (most recent call last): KeyError: 'item_{number}'",
    "DB_PASSWORD={secret}",
)


def write_corpus(path, steps=STEPS, seed=0):
    """Exactly `steps` steps, in trajectories of 6 to 60. Returns how many trajectories."""
    chance, count = random.Random(seed), 0
    with path.open("w", encoding="utf-8") as file:
        while steps:
            length = min(steps, chance.randint(6, 60))
            file.write(json.dumps(_trajectory(chance, count, length), ensure_ascii=False) + "\n")
            steps, count = steps - length, count + 1
    return count


def _trajectory(chance, number, length):
    name = hashlib.sha256(b"engagement %d" % number).hexdigest()
    values = {
        "host": f"app{number}.corp.example.net",
        "ip": f"10.{number // 250 % 250}.{number % 250}.{chance.randint(2, 250)}",
        "user": f"tester{number % 300}",
        "secret": f"Xk{name[20:30]}!q",
        "commit": name[24:],
    }

    def said(templates):
        port, count = chance.randint(20, 9000), chance.randint(1, 99_999)
        return chance.choice(templates).format(port=port, number=count, **values)

    steps = [{"step": 0, "role": "human", "text": said(_ASKS)}]
    for step in range(1, length):
        if step % 2:
            turn = {"role": "agent", "agent": "recon", "text": said(_THOUGHTS)}
        else:
            output = "\n".join(said(_OUTPUT_LINES) for _ in range(chance.randint(1, 8)))
            arguments = json.dumps({"command": said(_COMMANDS)})
            turn = {"role": "tool", "tool": "bash", "args_text": arguments, "observation": output}
        steps.append({"step": step} | turn)
    return {"session_id": name[:16], "install_id": "i-1", "n_steps": length, "steps": steps}
