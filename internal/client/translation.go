package client

// Translation is a repo's layer as one client gets it.
type Translation struct {
	Client string  `json:"client"`
	Title  string  `json:"-"`
	Agents []Agent `json:"agents"`
	// Notes says what else the client gets in another form, or not at all.
	Notes []string `json:"notes"`

	Files []File `json:"-"`
	// Config is the entries for one of the client's config files, in that file's format. Without any it has no Path.
	Config File `json:"-"`
}

// File is a file that is derived from the layer.
type File struct {
	Path         string
	Data         []byte
	IsExecutable bool
}

// Hold says how an agent is kept to its limits in a client.
type Hold string

// The ways, from best to worst.
const (
	NoLimits   Hold = "no limits"   // it has none in Claude Code either
	ByClient   Hold = "client"      // the client enforces its tool list
	ByGuard    Hold = "guard"       // the guard does what the client cannot
	FewerTools Hold = "fewer tools" // it goes without the tools that nothing could hold it to
	LeftOut    Hold = "left out"
	UsersOwn   Hold = "yours" // the user has an agent of that name in the client's own format
)

// Agent is what becomes of one agent.
type Agent struct {
	Name string `json:"name"`
	Hold Hold   `json:"heldBy"`
	// Tools are those that it has there, by Claude Code's names.
	Tools []string `json:"tools"`
	// Why says what it has lost and why, if it has.
	Why string `json:"why,omitempty"`
}
