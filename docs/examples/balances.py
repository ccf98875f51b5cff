"""Rebuilds every balance from Chaintally's topics with Confluent's client, and prints them as CSV.

    pip install -r requirements.txt
    python3 balances.py NETWORK --data DIR              # from the first record
    python3 balances.py NETWORK --data DIR --snapshot   # once old records are gone
"""

import argparse
import csv
import json
import sys
from collections import deque
from pathlib import Path
from urllib.request import urlopen

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, TopicPartition
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.serialization import MessageField, SerializationContext


def read(consumer, decode, partitions):
    """Yields (partition, record), and (None, None) whenever it has read all there is."""
    consumer.assign(partitions)
    at_end = set()
    while True:
        message = consumer.poll(1)
        if message is None:
            continue
        partition, error = (message.topic(), message.partition()), message.error()
        if error is None:
            at_end.discard(partition)
            context = SerializationContext(message.topic(), MessageField.VALUE)
            yield partition, decode(message.value(), context)
        elif error.code() == KafkaError._PARTITION_EOF:
            at_end.add(partition)
            if len(at_end) == len(partitions):
                yield None, None
        elif error.code() == KafkaError._AUTO_OFFSET_RESET:
            sys.exit("Old records are gone from the topics. Join with --snapshot.")
        else:
            sys.exit(error.str())


def load_snapshot(url):
    """The epoch, the height, the balances after it, and the offsets from which the topics carry on."""
    with urlopen(url) as lines:
        header = json.loads(next(lines))
        balances = {(row["token"], row["address"]): row["balance"] for row in map(json.loads, lines)}
    if len(balances) != header["balances"]:
        sys.exit("The snapshot was cut off. Try again.")
    print(f"snapshot of block {header['indexedHeight']}", file=sys.stderr)
    offsets = {(each["topic"], each["partition"]): each["offset"] for each in header["offsets"]}
    return header["epoch"], header["indexedHeight"], balances, offsets


def apply_whole_frames(shards, balances, epoch):
    """A frame adds or takes back a block. It is whole once each shard's progress record has come,
    with as many changes as that record counts. Yields the height after each frame."""
    while all(progress and len(changes) >= progress[0]["balanceChanges"] for progress, changes in shards):
        for progress, changes in shards:
            frame = progress.popleft()
            # Without a snapshot, only topics that start at the first frame hold everything.
            if frame["epoch"] != epoch.setdefault("number", frame["epoch"] if frame["sequence"] == 1 else None):
                sys.exit("The index was rewound, restored or reset. Join with --snapshot.")
            for _ in range(frame["balanceChanges"]):
                # A retraction carries the restored balance, so it needs no case of its own.
                change = changes.popleft()
                key = change["token"], change["address"]
                if change["erased"] or change["balance"] == "0":
                    balances.pop(key, None)
                else:
                    balances[key] = change["balance"]  # None if it is not known
        print("{kind} {height} {hash}, final up to {finalHeight}".format(**frame), file=sys.stderr)
        yield frame["height"] - 1 if frame["kind"] == "REVERT" else frame["height"]


def main(args):
    prefix = f"chaintally.{args.network}."
    kafka, registry = {"bootstrap.servers": args.kafka}, {"url": args.registry}
    if login := args.login:
        kafka["security.protocol"], kafka["sasl.mechanism"] = login["securityProtocol"], login["saslMechanism"]
        kafka["sasl.username"], kafka["sasl.password"] = login["user"], login["password"]
        registry["basic.auth.user.info"] = "{user}:{password}".format(**login)
    decode = AvroDeserializer(SchemaRegistryClient(registry))
    consumer = Consumer({
        **kafka,
        "group.id": "balances-example",
        "isolation.level": "read_committed",  # or records of aborted transactions would count
        "auto.offset.reset": "error",  # or records that are gone would be skipped in silence
        "enable.auto.commit": False,
        "enable.partition.eof": True,
    })

    epoch, height, balances, offsets = {}, -1, {}, {}
    if args.snapshot:
        epoch["number"], height, balances, offsets = load_snapshot(f"{args.api}/api/v1/{args.network}/snapshot")

    progress, changes = prefix + "progress", prefix + "balance-changes"
    numbers = consumer.list_topics(progress, timeout=10).topics[progress].partitions
    if not numbers:
        sys.exit(f"There is no topic {progress}. Check the network's name.")
    queues = {(topic, shard): deque() for topic in (progress, changes) for shard in numbers}
    shards = [(queues[progress, shard], queues[changes, shard]) for shard in numbers]
    starts = [TopicPartition(*partition, offsets.get(partition, 0)) for partition in queues]
    for partition, record in read(consumer, decode, starts):
        if record:
            queues[partition].append(record)
            for height in apply_whole_frames(shards, balances, epoch):
                pass  # Here the balances are those after one whole block.
        elif height >= args.wait_for:
            break

    # This topic is compacted, so it always has every token.
    decimals = {}
    for _, token in read(consumer, decode, [TopicPartition(prefix + "tokens", 0, OFFSET_BEGINNING)]):
        if not token:
            break
        decimals[token["id"]] = token["decimals"]
    consumer.close()

    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow(["token", "address", "balance", "decimals"])
    for (token, address), balance in sorted(balances.items()):
        output.writerow([token, address, balance, decimals[token]])


def arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("network")
    parser.add_argument("--data", type=Path, help="a folder with a running instance's endpoints.json")
    parser.add_argument("--api", help="URL, in place of --data")
    parser.add_argument("--kafka", help="host:port, in place of --data")
    parser.add_argument("--registry", help="URL, in place of --data")
    parser.add_argument("--snapshot", action="store_true", help="start from the API's snapshot")
    parser.add_argument("--wait-for", type=int, default=0, metavar="HEIGHT", help="follow up to this block")
    parser.set_defaults(login=None)
    args = parser.parse_args()
    if args.data:
        found = json.loads((args.data / "endpoints.json").read_text())
        args.api = args.api or found["api"]
        args.kafka = args.kafka or found["kafka"]
        args.registry = args.registry or found["schemaRegistry"]
        args.login = found.get("consumer")
    if not (args.api and args.kafka and args.registry):
        parser.error("pass --data, or --api, --kafka and --registry")
    return args


if __name__ == "__main__":
    main(arguments())
