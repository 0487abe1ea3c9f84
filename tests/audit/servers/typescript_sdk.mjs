// A tool, a resource and a prompt on the official TypeScript SDK. Arguments: its major version, and a port for HTTP.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { z } from "zod";

const [major, port] = process.argv.slice(2);
const sdk = await import(major === "1" ? "@modelcontextprotocol/sdk/server/mcp.js" : "@modelcontextprotocol/server");

function build() {
  const server = new sdk.McpServer({ name: "tides", version: "1.0.0" }, { instructions: "Look up tides by harbour." });
  const tool = {
    description: "Return the present height of the tide in a harbour, in metres.",
    inputSchema: z.object({ harbour: z.string().describe("The harbour's name.") }),
    outputSchema: z.object({ metres: z.number().describe("Height above chart datum.") }),
    annotations: { readOnlyHint: true },
  };
  const tide = { metres: 1.5 };
  server.registerTool("get_tide", tool, () => ({
    content: [{ type: "text", text: JSON.stringify(tide) }],
    structuredContent: tide,
  }));
  server.registerResource("harbours", "tides://harbours", { description: "Harbours with a gauge." }, (uri) => ({
    contents: [{ uri: uri.href, text: "Brest, Dover" }],
  }));
  server.registerPrompt("plan_crossing", { description: "Plan a crossing around the tides." }, () => ({
    messages: [{ role: "user", content: { type: "text", text: "When should I leave?" } }],
  }));
  return server;
}

async function withSessions() {
  const { StreamableHTTPServerTransport } = await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
  const sessions = new Map();
  return async (request, response) => {
    const id = request.headers["mcp-session-id"];
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    let transport = sessions.get(id);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (started) => sessions.set(started, transport),
        onsessionclosed: (ended) => sessions.delete(ended),
      });
      await build().connect(transport);
    }
    await transport.handleRequest(request, response);
  };
}

function stateless() {
  const handler = sdk.createMcpHandler(build);
  return async (request, response) => {
    const { method, headers } = request;
    const body = method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
    const answer = await handler.fetch(new Request(`http://127.0.0.1:${port}${request.url}`, { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    if (answer.body) Readable.fromWeb(answer.body).pipe(response);
    else response.end();
  };
}

if (port) {
  createServer(major === "1" ? await withSessions() : stateless()).listen(Number(port), "127.0.0.1");
} else if (major === "1") {
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  await build().connect(new StdioServerTransport());
} else {
  (await import("@modelcontextprotocol/server/stdio")).serveStdio(build);
}
