package guard

import "time"

// Kind is what a call does, whichever client makes it.
type Kind int

// The kinds of call.
const (
	Other    Kind = iota // a tool that the guard knows by its name only
	Run                  // runs Command
	Type                 // sends Command as input to a program that is running
	Read                 // shows the files at Paths
	Search               // shows the lines that match Query, in the files under Paths that match Globs
	Write                // makes Edits
	Fetch                // opens URL, or searches the web for Query
	MCP                  // gives Input to an MCP server's tool, which may open URL
	Delegate             // starts another agent or a skill
)

// Call is one use of a tool, in terms that name no client.
type Call struct {
	Kind  Kind
	Tool  string // the name by which the policy's `tools` lists know it
	Dir   string // the working folder, against which relative paths are resolved
	Agent string // empty on the main thread
	// Restricted is set when an agent's own hook makes the call. That agent is restricted even if its policy file is gone.
	Restricted bool
	// SessionStart returns when the conversation began, and whether that is known. It may be nil.
	SessionStart func() (start time.Time, known bool)

	// Permissions is set for a client that has no rules of its own to keep its tools from commands and files.
	Permissions Permissions
	// ShellOnlyReads is set where the shell stands in for the tools that read files. It may then run read commands, and nothing else.
	ShellOnlyReads bool

	Command    string
	PowerShell bool // Command is PowerShell, not sh
	Paths      []string
	Globs      []string
	NamesOnly  bool // a Search shows which files match, and none of their lines
	NoIgnore   bool // a Search also goes through the files that git ignores
	Edits      []Edit
	URL        *string // nil if the call has none
	Query      string
	Input      map[string]any // the tool's arguments as given, for policy that names a field
}

// Permissions returns the verdict of the repo's settings on running a simple command, or on reading or writing a path as Short gives it.
type Permissions func(kind Kind, subject string) Verdict

// Edit is a change to one file.
type Edit struct {
	Path   string
	Added  string // the text that it puts in
	Whole  bool   // it replaces all of the file
	Delete bool
	MoveTo string // its new path, if it gets one
	// Apply returns the file's new text from its old text, and whether that could be worked out. It may be nil.
	Apply func(old string) (next string, known bool)
}

// Client tells the guard about the clients' own files.
type Client interface {
	// CallsGuard reports whether an agent's definition, in the repo at root, registers the guard's hook.
	CallsGuard(root, agent string) bool
	// Protects reports whether the guard depends on a file, given by its lower-case path from the repo's root or from "~".
	// weakens compares two texts of the file; it is nil if any change could weaken the guard.
	// byRestricted says that a restricted agent makes the change.
	Protects(g *Guard, path string, byRestricted bool) (weakens func(old, next string) bool, protected bool)
}
