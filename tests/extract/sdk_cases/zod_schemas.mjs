// Schemas that each release of zod, under each SDK, publishes differently. The SDK's imports are swapped for each SDK.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "depot", version: "1.0.0" }, { instructions: "Manages one depot." });
const reply = async () => ({ content: [] });
const add = (name, inputSchema, more = {}) => server.registerTool(name, { description: name, inputSchema, ...more }, reply);

const Address = z.object({ street: z.string().min(1).describe("Street and number."), zip: z.string().optional() });
const Code = z.string().regex(/^[A-Z]{2}\d+$/);

server.registerTool("nothing", { title: "Nothing", annotations: { readOnlyHint: true } }, reply);
add("empty", z.object({}));
add("scalars", z.object({
  text: z.string().max(9).trim().describe("Before optional.").optional(),
  count: z.number().int().positive().default(3).describe("After the default."),
  whole: z.number().int(),
  ratio: z.coerce.number().min(0).lt(1),
  flag: z.boolean().optional().default(false),
  link: z.string().url(),
  mail: z.string().email(),
  mode: z.enum(["a", "b"]),
  only: z.literal("x"),
  anything: z.any(),
  opaque: z.unknown().describe("Anything."),
}));
add("nullables", z.object({
  bare: z.string().nullable(),
  described: z.string().describe("Inside.").nullable(),
  bounded: z.number().min(1).nullable().describe("Outside."),
  both: z.boolean().nullish(),
  turned: z.string().optional().nullable(),
}));
add("containers", z.object({
  names: z.array(z.string()).min(1),
  loose: z.array(z.any()),
  chained: z.number().array(),
  pair: z.tuple([z.number(), z.string()]),
  table: z.record(z.string(), z.number()),
  free: z.record(z.string(), z.any()),
  open: z.object({ a: z.string() }).passthrough(),
  closed: z.object({ a: z.string() }).strict(),
}));
add("unions", z.object({
  types: z.union([z.string(), z.number()]),
  literals: z.union([z.literal("a"), z.literal("b")]),
  mixed: z.string().or(z.array(z.string())),
  tagged: z.discriminatedUnion("kind", [z.object({ kind: z.literal("a") }), z.object({ kind: z.literal("b") })]),
}));
add("shared", z.object({ from: Address, to: Address.describe("Where to."), code: Code, other: Code.optional() }));
add("reshaped", Address.extend({ city: z.string(), floor: z.number() }).omit({ floor: true }).partial({ city: true }));
add("spread", z.object({ ...Address.shape, note: z.string().refine(Boolean).describe("Checked.") }));
add("effects", z.object({
  parsed: z.string().transform(Number).describe("Text in."),
  prepared: z.preprocess(String, z.string()),
}));
add("root_union", z.union([z.object({ a: z.string() }), z.object({ b: z.string() })]));
add("root_refined", z.object({ a: z.string() }).refine(Boolean));
add("with_output", z.object({ a: z.string() }), { outputSchema: z.object({ n: z.number().default(1), s: z.string().optional() }) });

await server.connect(new StdioServerTransport());
