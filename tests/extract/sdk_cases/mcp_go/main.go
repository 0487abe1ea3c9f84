package main

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

type FindInput struct {
	Code  string   `json:"code" jsonschema:"The parcel's code."`
	Tags  []string `json:"tags,omitempty" jsonschema_description:"Labels to match."`
	Speed string   `json:"speed,omitempty" jsonschema:"How fast,enum=slow,enum=fast"`
}

func handle(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) { return nil, nil }

func withPaging() mcp.ToolOption {
	return func(tool *mcp.Tool) {
		mcp.WithNumber("page", mcp.Description("Which page."), mcp.Min(1), mcp.DefaultNumber(1))(tool)
	}
}

func main() {
	s := server.NewMCPServer("depot", "1.0.0", server.WithInstructions("Manages one depot."))
	s.AddTool(mcp.NewTool("built",
		mcp.WithDescription("Built from options."),
		mcp.WithReadOnlyHintAnnotation(true),
		mcp.WithTitleAnnotation("Built"),
		mcp.WithString("code", mcp.Required(), mcp.Enum("a", "b"), mcp.Pattern("^[ab]$")),
		mcp.WithBoolean("fast", mcp.DefaultBool(false)),
		mcp.WithArray("names", mcp.WithStringItems(mcp.MinLength(1))),
		mcp.WithArray("loose"),
		mcp.WithObject("to", mcp.Properties(map[string]any{"street": map[string]any{"type": "string"}})),
		mcp.WithAny("extra"),
		withPaging(),
	), handle)
	s.AddTools(
		server.ServerTool{Tool: mcp.NewTool("nothing"), Handler: handle},
		server.ServerTool{Tool: mcp.NewTool("typed", mcp.WithInputSchema[FindInput]()), Handler: handle},
		server.ServerTool{Tool: mcp.NewToolWithRawSchema("raw", "From JSON.", json.RawMessage(`{"type": "object"}`)), Handler: handle},
		server.ServerTool{Tool: mcp.Tool{Name: "literal", InputSchema: mcp.ToolInputSchema{Type: "object"}}, Handler: handle},
	)
	server.ServeStdio(s)
}
