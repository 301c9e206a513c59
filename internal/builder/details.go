package builder

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"loadout/internal/client/claude"
	"loadout/internal/doctor"
	"loadout/internal/plan"
	"loadout/internal/project"
	"loadout/internal/render"
)

// draft is a new project that exists only in memory.
type draft struct {
	*project.Draft
	files  []plan.Change  // all that create would write
	report *doctor.Report // what doctor would say of it
}

// file returns one of the files.
func (d *draft) file(name string) (file plan.Change, found bool) {
	if i := slices.IndexFunc(d.files, func(c plan.Change) bool { return c.Path == name }); i >= 0 {
		return d.files[i], true
	}
	return file, false
}

// mcpServer is an MCP server of .mcp.json.
type mcpServer struct {
	Name    string `json:"name"`
	Battery string `json:"battery"`
	Address string `json:"address"` // its URL, or the command that starts it
	// ReadOnly means that it is started with a switch that says so.
	ReadOnly bool `json:"readOnly"`
	// Agents are those that have any of its tools.
	Agents []string `json:"agents"`
}

// servers lists the MCP servers, each under the first battery that brings it.
func (d *draft) servers() []mcpServer {
	var config struct {
		Servers map[string]struct {
			URL, Command string
			Args         []string
		} `json:"mcpServers"`
	}
	file, _ := d.file(claude.MCPFile)
	_ = json.Unmarshal(file.New, &config) // there may be none, and the review has refused one that does not load
	servers := []mcpServer{}
	for _, battery := range d.Rendered.Batteries {
		for _, name := range render.ContentsOf([]render.Battery{battery}, false).Servers {
			if slices.ContainsFunc(servers, func(old mcpServer) bool { return old.Name == name }) {
				continue
			}
			c := config.Servers[name]
			servers = append(servers, mcpServer{
				Name:     name,
				Battery:  battery.Record.Name,
				Address:  cmp.Or(c.URL, strings.Join(append([]string{c.Command}, c.Args...), " ")),
				ReadOnly: d.report.IsReadOnly(name),
				Agents:   d.agentsUsing(claude.ServerID(name)),
			})
		}
	}
	return servers
}

func (d *draft) agentsUsing(serverID string) []string {
	names := []string{}
	isOfServer := func(tool string) bool {
		id, _, isMCP := claude.SplitMCP(tool)
		return isMCP && id == serverID
	}
	for _, agent := range d.report.Agents {
		if slices.ContainsFunc(agent.Tools, isOfServer) {
			names = append(names, agent.Name)
		}
	}
	return names
}

// remaining lists the commands that create would run once the files are written.
func (d *draft) remaining() []string {
	commands := []string{}
	for _, step := range d.Steps {
		commands = append(commands, step.Command)
	}
	return commands
}
