package catalog

// Format is the newest manifest and preset format that this binary reads.
const Format = 1

// DefaultOrder places a battery or a slot entry that states no order.
const DefaultOrder = 50

// Stack is the capability of a battery that makes an app.
const Stack = "stack"

// DesignCategory holds the batteries of which a project picks one by its looks.
const DesignCategory = "design"

// The doc tags below are the source of the JSON Schemas and of docs/reference.md.

// Manifest is a battery.yaml.
type Manifest struct {
	Format       int                 `yaml:"format" doc:"Required. The manifest's format: 1."`
	Name         string              `yaml:"name" doc:"Required. Lower-case letters, digits and hyphens."`
	Version      string              `yaml:"version" doc:"Required. Such as 1.0.0. An update reports it."`
	Summary      string              `yaml:"summary" doc:"Required. One line that says what the battery is."`
	Description  string              `yaml:"description" doc:"What it brings and why, for 'loadout show'."`
	Category     string              `yaml:"category" doc:"Groups it in lists and questions. Default: other."`
	Order        int                 `yaml:"order" doc:"Its place among batteries in shared text files. Default: 50, then by name."`
	Provides     []string            `yaml:"provides" doc:"Capabilities. A project has one provider of each, so two are rivals."`
	Default      bool                `yaml:"default" doc:"It is the one to bring in when a capability is needed and the catalog has several providers."`
	Optional     bool                `yaml:"optional" doc:"A preset that lists it does without it when a battery that it needs is left out."`
	Conflicts    []string            `yaml:"conflicts" doc:"Batteries or capabilities that it is a rival of, though it cannot do their work."`
	Requires     []string            `yaml:"requires" doc:"What must be installed beside it: a capability, a battery (in a folder beside this one, else in the catalog), a path or a git URL."`
	Minimum      map[string]string   `yaml:"minimum" doc:"By battery: the oldest version that it works beside. For one that is not in requires, this holds between their app code only."`
	Uses         []string            `yaml:"uses" doc:"Batteries or capabilities that its templates may ask about through .Has."`
	Options      map[string]Option   `yaml:"options" doc:"Values that the user may set, by name."`
	Detect       Detect              `yaml:"detect" doc:"Signs that a repo uses this technology already."`
	Toolchain    *Toolchain          `yaml:"toolchain" doc:"For a language: its files, package managers and usual commands."`
	Client       string              `yaml:"client" doc:"The coding agent whose files are derived from the repo's layer while this battery is installed: codex, copilot, opencode, cursor or gemini."`
	Shared       []string            `yaml:"shared" doc:"Files that it writes beside other batteries and the user: entries in a JSON file, or one block in a Markdown file or a file with # comments. Target paths."`
	Seed         []string            `yaml:"seed" doc:"Files or folders of layer/ that become the user's: 'update' refreshes one only until the user edits it. Target paths."`
	NeverRefresh []string            `yaml:"neverRefresh" doc:"Seeds that hold the user's data, such as prices, which 'update' leaves alone even when they are not edited. Target paths."`
	CarryOver    []CarryOver         `yaml:"carryOver" doc:"What a user who has edited a seed must copy from its new version."`
	Enforced     []string            `yaml:"enforced" doc:"Files, folders or entries that 'status --check' fails on if they are edited or deleted. Target paths. A shared file stands for all of the battery's entries in it, and PATH#ENTRY for some, as in .claude/settings.json#/permissions/deny."`
	Moved        map[string]string   `yaml:"moved" doc:"A file's former target path, in this battery or another, and its present one. The user's edits follow it."`
	TakenFrom    map[string][]string `yaml:"takenFrom" doc:"By battery: files or folders that it used to ship and this one ships now, by their former target paths. A preset's changes to them follow."`
	Upgrade      map[string]string   `yaml:"upgrade" doc:"By version: what the user has to do on getting there from an older one, as a template. It is printed under \"Left to do\"."`
	When         map[string]string   `yaml:"when" doc:"A file or folder, as it is in the battery's folder, and the template condition under which it installs."`
	Delimiters   map[string][]string `yaml:"delimiters" doc:"A file or folder, as it is in the battery's folder, and the two delimiters that its templates use."`
	App          App                 `yaml:"app" doc:"What goes with app/."`
}

// CarryOver describes a change to a seed, for a user whose edited copy does not get it.
type CarryOver struct {
	Version string `yaml:"version" doc:"Required. The battery's version that made the change."`
	Path    string `yaml:"path" doc:"Required. The seed's target path."`
	Step    string `yaml:"step" doc:"Required. What to copy and why, as plain text. It is printed under \"Left to do\"."`
}

// Option is a value that the user may set for one battery.
type Option struct {
	Choices []string `yaml:"choices" json:"choices,omitempty" doc:"The values that it can have. Without them it is free text."`
	Default string   `yaml:"default" json:"default" doc:"Its value unless the user sets one. An option without a default is required; write \"\" for one that may be empty."`
	// Required means that the manifest gives no default.
	Required bool   `yaml:"-" json:"required,omitempty"`
	Prompt   string `yaml:"prompt" json:"prompt,omitempty" doc:"The question in a terminal."`
}

// App describes a battery's app/ folder.
type App struct {
	Requires []string           `yaml:"requires" doc:"What only its app code needs."`
	Seed     []string           `yaml:"seed" doc:"Files or folders of app/ that become the user's: 'update' refreshes one only until the user edits it. Target paths."`
	Unless   []string           `yaml:"unless" doc:"Files of the user's that do the app code's work already. If a project has one when the battery is added, it gets the layer alone."`
	Outputs  []string           `yaml:"outputs" doc:"What setup writes that belongs in the first commit."`
	Removal  string             `yaml:"removal" doc:"What the user must know when the app code is taken out, as plain text. It is printed under \"Left to do\"."`
	Routes   string             `yaml:"routes" doc:"For a stack: its routes folder."`
	Commands map[string]string  `yaml:"commands" doc:"For a stack: its commands, each a template. They become .Project.Commands. With its own install it has no JavaScript package manager, and Loadout runs them without a shell."`
	Defines  map[string]Slot    `yaml:"defines" doc:"The slots that it offers, by name."`
	Slots    map[string][]Entry `yaml:"slots" doc:"What it puts into slots. An entry has the slot's fields, and may have an order (default 50). Each text is a template."`
}

// Slot is a place in the app that other batteries contribute to.
type Slot struct {
	Summary  string            `yaml:"summary" json:"-" doc:"What an entry is."`
	File     string            `yaml:"file" json:"file" doc:"Required. The file that Loadout writes for the slot."`
	Fields   map[string]string `yaml:"fields" json:"fields" doc:"An entry's fields, each an identifier, string, boolean, number or list, or words with bars between them to choose from. With ? it is optional. Identifiers are unique in a slot."`
	Template string            `yaml:"template" json:"template" doc:"The file's template. It sees .Entries and .Project. With list, it is added after the list."`
	List     string            `yaml:"list" json:"-" doc:"In place of fields and a template: a TypeScript type. Each entry is then an import and a from, and the file exports them as a list of that type, under the slot's name."`
	Types    string            `yaml:"types" json:"-" doc:"With list: TypeScript to put before the list, such as the type's declaration."`
	Wire     *Wire             `yaml:"wire" json:"wire,omitempty" doc:"For a stack: how an app that Loadout did not create uses the slot. Such an app gets only these slots."`
}

// Wire says what to paste where, to use a slot in an app that is not ours.
type Wire struct {
	File  string `yaml:"file" json:"file" doc:"Required. The user's file, as a template."`
	Lines string `yaml:"lines" json:"lines" doc:"Required. What to paste there, as a template."`
}

// Entry is one contribution to a slot.
type Entry = map[string]any
