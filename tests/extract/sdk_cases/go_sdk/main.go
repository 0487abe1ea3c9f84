package main

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type Paging struct {
	Page int `json:"page,omitempty" jsonschema:"Which page, from 1."`
}

type FindInput struct {
	Paging
	Code    string            `json:"code" jsonschema:"The parcel's code."`
	Tags    []string          `json:"tags,omitempty"`
	Weight  *float64          `json:"weight,omitempty"`
	Labels  map[string]string `json:"labels,omitzero"`
	Extra   any               `json:"extra,omitempty"`
	Since   time.Time         `json:"since"`
	Unnamed bool
	Skipped string `json:"-"`
	private string
}

type FindOutput struct {
	Stops []struct {
		Town string `json:"town"`
	} `json:"stops"`
}

func find(ctx context.Context, request *mcp.CallToolRequest, input FindInput) (*mcp.CallToolResult, FindOutput, error) {
	return nil, FindOutput{}, nil
}

func untyped(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return nil, nil }

func main() {
	server := mcp.NewServer(&mcp.Implementation{Name: "depot", Version: "1.0.0"}, &mcp.ServerOptions{Instructions: "Manages one depot."})
	mcp.AddTool(server, &mcp.Tool{Name: "find", Description: "Finds a parcel.", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}, find)
	mcp.AddTool(server, &mcp.Tool{Name: "nothing"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return nil, nil, nil
	})

	changed, err := jsonschema.For[FindInput](nil)
	if err != nil {
		panic(err)
	}
	changed.Properties["code"].Enum = []any{"a", "b"}
	server.AddTool(&mcp.Tool{Name: "changed", InputSchema: changed}, untyped)

	server.AddTool(&mcp.Tool{Name: "literal", Title: "Literal", InputSchema: &jsonschema.Schema{
		Type: "object",
		Properties: map[string]*jsonschema.Schema{
			"count": {Type: "integer", Minimum: jsonschema.Ptr(0.0), Default: json.RawMessage(`3`)},
			"names": {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
		},
		Required: []string{"count"},
	}}, untyped)
	server.AddTool(&mcp.Tool{Name: "raw", InputSchema: json.RawMessage(`{"type": "object", "properties": {}}`)}, untyped)
	server.Run(context.Background(), &mcp.StdioTransport{})
}
