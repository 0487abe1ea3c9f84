import { FastMCP } from "fastmcp";
import { z } from "zod";

const server = new FastMCP({ name: "depot", version: "1.0.0", instructions: "Manages one depot." });
const execute = async () => "";

server.addTool({ name: "nothing", description: "Takes nothing.", annotations: { readOnlyHint: true }, execute });
server.addTools([
  {
    name: "find",
    description: "Finds a parcel.",
    parameters: z.object({
      code: z.string().describe("Its code."),
      limit: z.number().default(3),
      to: z.object({ street: z.string().optional() }).optional(),
      tags: z.record(z.string(), z.string()).optional(),
    }),
    outputSchema: z.object({ state: z.string() }),
    execute,
  },
]);

await server.start({ transportType: "stdio" });
