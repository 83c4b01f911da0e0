"""Seeded, invented input for the benchmarks."""

import json
import random

PROSE = (
    "The committee heard {name} on the storage plan, and agreed that nothing needs to change yet.",
    "On {day} March the applicant wrote to the office in {city}, asking for the decision.",
    "The court found that the delay of {day} months could not be put down to the applicant alone.",
    "It was raining, so the work at the yard was late, and the second shift was sent home early.",
    "According to {name}, the figures for the year had been checked twice before they were sent.",
)
FIRST = [
    "Ines",
    "Tobias",
    "Priyanka",
    "Casimir",
    "Henrike",
    "Yusuf",
    "Dashiell",
    "Odile",
    "Marek",
    "Wanjiru",
]
LAST = ["Vogt", "Renquist", "Halloran", "Solberg", "Okonjo", "Brannigan", "Lindqvist", "Amarante"]
CITIES = ["Leeds", "Rotterdam", "Baltimore", "Porto", "Tallinn"]


def prose(size, data=None):
    """The court cases of a data folder if there is one, repeated only where they run out."""
    court = data / "labelled" / "court.jsonl" if data else None
    if court and court.exists():
        lines = court.read_text(encoding="utf-8").split("\n")
        text = "\n\n".join(json.loads(line)["text"] for line in lines if line)
        return (text * (size // len(text) + 1))[:size]
    chance, parts, length = random.Random(1), [], 0
    while length < size:
        name = f"{chance.choice(FIRST)} {chance.choice(LAST)}"
        fill = {"name": name, "city": chance.choice(CITIES), "day": chance.randint(2, 28)}
        parts.append(" ".join(s.format(**fill) for s in chance.choices(PROSE, k=6)) + "\n\n")
        length += len(parts[-1])
    return "".join(parts)[:size]


def log_lines(seed=1):
    """About ten values to the KB. One in ten is new; the others are among 20,000 regulars."""
    chance = random.Random(seed)
    while True:
        who = chance.randrange(20_000) if chance.random() < 0.9 else chance.randrange(1 << 24)
        address = f"10.{who >> 16}.{who >> 8 & 255}.{who & 255}"
        mail = f"{FIRST[who % 10].lower()}.{who}@example.org"
        clock = f"{chance.randrange(24):02}:{chance.randrange(60):02}:{chance.randrange(60):02}"
        took = chance.randrange(900)
        event = chance.choice(
            (
                f"INFO gateway: GET /api/v2/orders/{took} from {address} status=200 took={took}ms",
                f"INFO mailer: receipt queued for {mail} size={took}kB template=receipt_v3",
                f"WARN limiter: too many requests from {address} for {mail} window=60s",
                f"DEBUG worker-{took % 8}: flushed {took} rows to the journal, queued {who % 9}",
            )
        )
        yield f"2026-04-11T{clock}.{took:03}Z {event}\n"


def logs(size):
    parts, length = [], 0
    for line in log_lines():
        if length >= size:
            return "".join(parts)
        parts.append(line)
        length += len(line)
    return None


def write_log(path, size):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="ascii") as file:
        for line in log_lines():
            size -= file.write(line)
            if size <= 0:
                return path
    return None


def write_many_files(folder, count):
    """Files of about 4 KB, half prose and half log, a hundred to a folder."""
    lines, text = log_lines(), prose(200_000)
    for number in range(count):
        path = folder / f"batch{number // 100:03}" / f"note{number:06}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        start = number * 977 % 198_000
        path.write_text(
            text[start : start + 2_000] + "\n" + "".join(next(lines) for _ in range(20))
        )
    return folder
