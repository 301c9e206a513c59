package builder

import (
	"context"
	"hash/crc32"
	"slices"
	"strings"

	"loadout/internal/apply"
	"loadout/internal/catalog/resolve"
	"loadout/internal/catalog/source"
	"loadout/internal/client"
	"loadout/internal/client/claude"
	"loadout/internal/doctor"
	"loadout/internal/lock"
	"loadout/internal/project"
	"loadout/internal/render"
	"loadout/internal/text"
	"loadout/internal/trust"
)

// maxShown is how many bytes of a file the page gets. The zip has all.
const maxShown = 128 << 10

// preview is all that the page shows of a selection. page/scripts/api.js has the same shapes.
type preview struct {
	Query    string                 `json:"query"`
	Preset   string                 `json:"preset"`
	Changed  bool                   `json:"changed"` // from the preset
	Name     string                 `json:"name"`
	Folder   string                 `json:"folder"`
	Manager  string                 `json:"manager"` // empty if the stack has none
	Installs bool                   `json:"installs"`
	Switches map[string]switchState `json:"switches"`
	Options  map[string]string      `json:"options"`

	Command string `json:"command"`
	// RunIn is the folder to run the command in. It is set if a source is a folder, since the lock holds a relative path to that.
	RunIn     string   `json:"runIn"`
	Remaining []string `json:"remaining"` // what to run in the unpacked zip
	Notices   []string `json:"notices"`

	Files   []file       `json:"files"`
	Open    *content     `json:"open"`
	Agents  []agent      `json:"agents"`
	Servers []mcpServer  `json:"servers"`
	Keys    []render.Key `json:"keys"`
	Context contextCost  `json:"context"`
	Trust   []trust.Item `json:"trust"`
}

type file struct {
	Path string `json:"path"`
	Sum  uint32 `json:"sum"` // a checksum, so that the page can mark the files that a choice has changed
}

type content struct {
	Path       string   `json:"path"`
	Batteries  []string `json:"batteries"`
	Size       int      `json:"size"`
	Executable bool     `json:"executable"`
	Binary     bool     `json:"binary"`
	Cut        bool     `json:"cut"`
	Text       string   `json:"text"`
}

type agent struct {
	Name  string   `json:"name"`
	File  string   `json:"file"`
	About string   `json:"about"`
	Reach string   `json:"reach"`
	Tools []string `json:"tools"`
	// Writes means that it can change things, and nothing guards that.
	Writes   bool `json:"writes"`
	Inherits bool `json:"inherits"`
}

type contextCost struct {
	doctor.Context
	Tokens int `json:"tokens"`
	Budget int `json:"budget"`
}

// draftOf runs the pipeline, for one request at a time. The last result is kept, for its files and its zip.
func (b *Builder) draftOf(ctx context.Context, s selection) (*draft, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if query := b.query(s); query != b.lastQuery {
		d, report, err := project.Preview(ctx, b.env, s.folder(), s.recipe(), s.set)
		if err != nil {
			return nil, err
		}
		b.lastQuery, b.last = query, &draft{d, apply.NewFiles(d.Plan), report}
	}
	return b.last, nil
}

// preview also carries the file that the page has open, so that a choice takes one round trip.
func (b *Builder) preview(ctx context.Context, s selection, open string) (*preview, error) {
	d, err := b.draftOf(ctx, s)
	if err != nil {
		return nil, err
	}
	p := &preview{Query: b.query(s), Preset: b.presets.id(s.preset), Name: s.title, Folder: s.folder(), Installs: !s.filesOnly,
		Changed: len(s.changes.With)+len(s.changes.Without)+len(s.set) > 0, Options: map[string]string{},
		Command: s.command(d), Remaining: d.remaining(), Notices: append([]string{}, slices.Concat(d.Notices, d.ClientSteps())...),
		Open: contentOf(d, open), Agents: agentsOf(d), Servers: d.servers(), Keys: render.ContentsOf(d.Rendered.Batteries, false).Keys,
		Context: contextCost{d.report.Context, d.report.Context.Tokens(), doctor.ContextBudget},
		Trust:   append([]trust.Item{}, d.Review.Consent...)}
	if resolve.NeedsManager(s.members) {
		p.Manager = string(s.manager)
	}
	isFolder := func(at source.Location) bool { return !at.IsBuiltin() && at.Commit == "" }
	if isFolder(s.preset.Location) || slices.ContainsFunc(s.members, func(m resolve.Member) bool { return isFolder(m.Battery.Location) }) {
		p.RunIn = b.env.Dir
	}
	for _, r := range d.Plan.Records {
		for name, value := range r.Options {
			p.Options[r.Name+"."+name] = value
		}
	}
	for _, c := range d.files {
		p.Files = append(p.Files, file{c.Path, crc32.ChecksumIEEE(c.New)})
	}
	p.Switches = b.switches(s)
	return p, nil
}

func (s selection) command(d *draft) string {
	return project.CreateCommand{Set: s.set, Recipe: s.recipe(), Folder: s.folder(), FolderName: s.folder(), PresetRef: s.preset.Ref(),
		Trust: len(d.Review.Consent) > 0, NoInstall: s.filesOnly, NoGit: s.filesOnly}.Line(d.Draft)
}

// contentOf returns a file of the draft, or nil. The name never reaches the disk.
func contentOf(d *draft, name string) *content {
	f, found := d.file(name)
	if !found {
		return nil
	}
	c := &content{Path: name, Batteries: []string{}, Size: len(f.New), Executable: f.Mode&0o100 != 0, Binary: text.IsBinary(f.New)}
	if !c.Binary {
		c.Text = strings.ToValidUTF8(string(f.New[:min(len(f.New), maxShown)]), "\uFFFD")
		c.Cut = len(f.New) > maxShown
	}
	for _, r := range d.Plan.Records {
		isDerived := slices.ContainsFunc(d.Clients, func(t client.Translation) bool {
			return t.Client == r.Client && (t.Config.Path == name || slices.ContainsFunc(t.Files, func(f client.File) bool { return f.Path == name }))
		})
		if slices.Contains(r.Paths(), name) || name == lock.RecordFile(r.Name) || isDerived {
			c.Batteries = append(c.Batteries, r.Name)
		}
	}
	return c
}

func agentsOf(d *draft) []agent {
	agents := []agent{}
	for _, a := range d.report.Agents {
		f, _ := d.file(a.File)
		agents = append(agents, agent{
			Name:     a.Name,
			File:     a.File,
			About:    claude.Describe(f.New),
			Reach:    a.Reach(),
			Tools:    append([]string{}, a.ToolsByServer()...),
			Writes:   len(a.Writes) > 0,
			Inherits: a.Inherits,
		})
	}
	return agents
}
