// Decodes a JSON file of topic to base64 value with Confluent's client, and prints topic to record.
const fs = require("fs");
const { AvroDeserializer, SchemaRegistryClient, SerdeType } = require("@confluentinc/schemaregistry");

async function main(registryUrl, file) {
  const registry = new SchemaRegistryClient({ baseURLs: [registryUrl] });
  const deserializer = new AvroDeserializer(registry, SerdeType.VALUE, {});
  const records = {};
  for (const [topic, value] of Object.entries(JSON.parse(fs.readFileSync(file, "utf8")))) {
    records[topic] = await deserializer.deserialize(topic, Buffer.from(value, "base64"));
  }
  console.log(JSON.stringify(records));
}

main(...process.argv.slice(2));
