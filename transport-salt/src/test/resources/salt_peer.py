"""Salt's side of RealSaltIT: `master CONFIG_DIR` runs a master, `client CONFIG_DIR` answers on its bus."""

import datetime
import hashlib
import sys
from typing import Any

import salt.config
import salt.scripts
import salt.utils.event
import salt.version


def answer(tag: str, data: dict[Any, Any]) -> dict[Any, Any]:
    if tag == "ask/values":
        return {
            "text": "caf\u00e9 \U0001f9c2",
            "bytes": b"\xff\n\n",
            "uint64": 2**64 - 1,
            "time": datetime.datetime(2026, 1, 2, 3, 4, 5, 678),
            7: [None, True, -0.5],
        }
    if tag == "ask/large":
        return {"blob": bytes(data["size"])}
    stamp = datetime.datetime.fromisoformat(data.pop("_stamp"))
    if tag == "ask/digest":
        return {"sha256": hashlib.sha256(data["blob"]).hexdigest()}
    return {"seen": ascii(data), "stamp": stamp, "zoned": stamp.tzinfo is not None}


def client(config_dir: str) -> None:
    opts = salt.config.client_config(f"{config_dir}/master")
    opts["max_event_size"] = 100 << 20  # Salt would trim the large answer.
    bus = salt.utils.event.get_event("master", opts=opts, listen=True)
    while not bus.get_event(wait=0.5, tag="hello", full=True):
        bus.fire_event({}, "hello")
    print("ready", salt.version.__version__, flush=True)
    for event in bus.iter_events(tag="ask/", full=True):
        bus.fire_event(answer(event["tag"], event["data"]), event["tag"].replace("ask/", "answer/"))


if __name__ == "__main__":
    role, directory = sys.argv[1:]
    if role == "master":
        sys.argv[1:] = ["--config-dir", directory]
        salt.scripts.salt_master()
    else:
        client(directory)
